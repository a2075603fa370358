#include "text/definition.h"

#include <array>

namespace kflags {
namespace {

// Returns where the body starts.
size_t readParameters(const std::vector<SpacedPiece>& pieces, ReadMacro& macro) {
  MacroText& text = macro.text;
  size_t at = 2;
  for (; at < pieces.size() && !pieces[at].is(")"); ++at) {
    const Piece& piece = pieces[at];
    const bool isExpected =
        at % 2 == 0 ? piece.isWord() && !contains(text.parameters, piece.word) : piece.is(",");
    macro.isOdd = macro.isOdd || !isExpected;
    text.isVariadic = text.isVariadic || piece.is(".");
    if (piece.isWord()) text.parameters.push_back(piece.word);
  }
  macro.isOdd = macro.isOdd || at == pieces.size() || pieces[at - 1].is(",");
  return std::min(at + 1, pieces.size());
}

void readBody(ReadMacro& macro) {
  MacroText& text = macro.text;
  const std::vector<Piece>& body = text.body;
  int depth = 0;
  for (size_t i = 0; i < body.size(); ++i) {
    const Piece& piece = body[i];
    const bool isLast = i + 1 == body.size();
    if (piece.word != 0 && !contains(text.parameters, piece.word)) text.words.push_back(piece.word);
    if (piece.kind == Token::Kind::kString) addWordsIn(piece.text, text.quotedWords);
    depth += piece.is("(") ? 1 : piece.is(")") ? -1 : 0;
    text.isUnbalanced = text.isUnbalanced || depth < 0;
    // `, ## __VA_ARGS__` only drops a comma.
    text.pastes = text.pastes || (piece.is("##") && (i == 0 || !body[i - 1].is(",")));
    macro.isOdd = macro.isOdd || piece.text.starts_with("__VA_") ||
                  (piece.is("##") && (i == 0 || isLast)) ||
                  (piece.is("#") && (isLast || !contains(text.parameters, body[i + 1].word)));
  }
  text.isUnbalanced = text.isUnbalanced || depth != 0;
  sortUnique(text.words);
}

}  // namespace

bool isOperatorName(std::string_view word) {
  constexpr std::array kNames = {"and",   "or",     "not",   "xor",    "bitand", "bitor",
                                 "compl", "and_eq", "or_eq", "xor_eq", "not_eq"};
  return contains(kNames, word);
}

ReadMacro readMacro(const std::vector<SpacedPiece>& pieces) {
  ReadMacro macro;
  MacroText& text = macro.text;
  text.name = pieces[0].word;
  text.spelling = pieces[0].text;
  const bool isJoined = pieces.size() > 1 && !pieces[1].followsBlank;
  text.takesArguments = isJoined && pieces[1].is("(");
  macro.isOdd = isJoined && !text.takesArguments;
  const size_t start = text.takesArguments ? readParameters(pieces, macro) : 1;
  text.body.assign(pieces.begin() + static_cast<ptrdiff_t>(start), pieces.end());
  readBody(macro);

  text.hash = hashPair(text.name, text.takesArguments ? 1 : 0);
  for (size_t i = 1; i < pieces.size(); ++i) {
    const bool blankCounts = i > start && pieces[i].followsBlank;
    text.hash = hashPair(text.hash + (blankCounts ? 1 : 0), hash64(pieces[i].text));
  }
  return macro;
}

}  // namespace kflags
