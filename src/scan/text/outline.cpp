#include "kflags/scan/outline.h"

#include <array>
#include <utility>

#include "gaps.h"
#include "text/definition.h"

namespace kflags {
namespace {

using Line = Outline::Line;

constexpr std::array<std::pair<std::string_view, Line::Kind>, 13> kDirectives = {{
    {"if", Line::Kind::kIf},
    {"ifdef", Line::Kind::kIf},
    {"ifndef", Line::Kind::kIf},
    {"elif", Line::Kind::kElif},
    {"else", Line::Kind::kElse},
    {"endif", Line::Kind::kEndif},
    {"define", Line::Kind::kDefine},
    {"undef", Line::Kind::kUndefine},
    {"include", Line::Kind::kInclude},
    {"pragma", Line::Kind::kPragma},
    {"error", Line::Kind::kError},
    {"warning", Line::Kind::kWarning},
    {"line", Line::Kind::kRenumber},
}};

bool isUnclosed(std::string_view quoted) {
  if (quoted[0] != '"' && quoted[0] != '\'') return false;  // The lexer checks a raw string.
  size_t at = 1;
  while (at < quoted.size() && quoted[at] != quoted[0]) at += quoted[at] == '\\' ? 2 : 1;
  return at >= quoted.size();
}

// Whether a compiler reads the two as one token.
bool joins(const Piece& last, const Token& token) {
  if (token.kind != Token::Kind::kPunctuation) return false;
  if (last.kind == Token::Kind::kNumber)
    return (token.is("+") || token.is("-")) && has("eEpP", last.text.substr(last.text.size() - 1));
  return last.kind == token.kind && isLongOperator(last.text + std::string(token.text));
}

class Outliner {
 public:
  explicit Outliner(std::string_view bytes)
      : text_(withLineFeeds(std::string(withoutByteOrderMark(bytes)))), lexer_(text_) {
    outline_.content = hashOf(bytes);
    if (isUtf16(bytes)) outline_.obstacle = "is UTF-16 text";
  }

  Outline read() {
    for (advance(); token_.kind != Token::Kind::kEnd; advance()) {
      if (token_.endsLine()) continue;
      line_ = {.number = number_, .firstWord = static_cast<uint32_t>(outline_.words.size())};
      if (token_.is("#")) {
        readDirective();
      } else {
        readCode();
      }
      finishLine();
    }
    if (!open_.empty()) refuse("has an #if with no #endif");
    if (text_.ends_with("\\\n") || text_.ends_with("\\\r\n")) noteOddity("\\");
    outline_.doubt = lexer_.doubt();
    const auto isNamed = [&](WordId word) { return contains(outline_.words, word); };
    outline_.asksForCallersLine = std::ranges::any_of(callersLineWords(), isNamed);
    return std::move(outline_);
  }

 private:
  void refuse(std::string_view obstacle) {
    if (outline_.obstacle.empty()) outline_.obstacle = obstacle;
  }

  void noteOddity(std::string_view text) {
    outline_.oddities = hashPair(outline_.oddities, hash64(text));
    outline_.layout = hashPair(outline_.layout, hashPair(outline_.oddities, number_));
  }

  void advance() {
    const size_t end = lexer_.position();
    token_ = lexer_.next();
    for (; lineEnd_ < token_.offset; ++number_) {
      lineStart_ = lineEnd_ + 1;
      lineEnd_ = text_.find('\n', lineStart_);
    }
    const std::string_view gap = std::string_view(text_).substr(end, token_.offset - end);
    followsBlank_ = !onlyContinuesLines(gap);
    if (gap.find_first_not_of(" \t") != std::string_view::npos) {
      if (mayDrawWarning(gap)) noteOddity(gap);
      if (marksFallthrough(gap)) comments_ = hashPair(comments_, hash64(gap));
    }
    if (token_.kind == Token::Kind::kString && isUnclosed(token_.text)) noteOddity(token_.text);
  }

  // Adds the current token to the line.
  WordId take() {
    const uint64_t hash = hash64(token_.text);
    line_.text = hashPair(line_.text + (followsBlank_ ? 1 : 0), hash);
    line_.place = hashPair(line_.place + number_, token_.offset - lineStart_);
    if (token_.kind == Token::Kind::kString) addWordsIn(token_.text, quoted_);
    if (!token_.isWord() && token_.kind != Token::Kind::kNumber) return 0;
    outline_.words.push_back(hash);
    return hash;
  }

  void readCode() {
    line_.startsWithParenthesis = token_.is("(");
    // A directive keeps a macro's name from its arguments, and compilers warn of indentation.
    const bool followsDirective =
        !outline_.lines.empty() && outline_.lines.back().kind != Line::Kind::kCode;
    line_.text = hashPair(token_.offset - lineStart_,
                          line_.startsWithParenthesis && followsDirective ? 1 : 0);
    for (; !token_.endsLine(); advance()) {
      line_.text += std::exchange(comments_, 0);
      take();
      if (token_.is("(")) ++line_.opens;
      if (token_.is(")")) line_.opens > 0 ? --line_.opens : ++line_.closes;
    }
  }

  // Between `<` and `>` there are no comments.
  void takeHeaderName(std::vector<SpacedPiece>& pieces) {
    const std::string_view name = lexer_.headerName();
    if (name.empty()) return;
    const bool isAngled = text_[lexer_.position() - 1] == '>';
    pieces.push_back(
        {{Token::Kind::kString, strf("{}{}{}", isAngled ? '<' : '"', name, isAngled ? '>' : '"')}});
    line_.text = hashPair(line_.text, hash64(pieces.back().text));
    addWordsIn(name, outline_.words);  // A wrapper of __has_include expands the macros in it.
  }

  std::vector<SpacedPiece> readOperands() {
    std::vector<SpacedPiece> pieces;
    if (line_.kind == Line::Kind::kInclude) takeHeaderName(pieces);
    for (advance(); !token_.endsLine(); advance()) {
      const WordId word = take();
      if (!pieces.empty() && !followsBlank_ && joins(pieces.back(), token_)) {
        pieces.back().text += token_.text;
        continue;
      }
      const bool opensQuery = line_.kind != Line::Kind::kDefine && token_.is("(") &&
                              !pieces.empty() && pieces.back().text.starts_with("__has_include");
      pieces.push_back({{token_.kind, std::string(token_.text), word}, followsBlank_});
      if (opensQuery) takeHeaderName(pieces);
    }
    return pieces;
  }

  void readDirective() {
    line_.kind = Line::Kind::kWarning;  // Of a lone `#`, which does nothing.
    advance();
    if (token_.endsLine()) return;
    const Token name = token_;
    lexer_.startDirective(name);
    const auto* const known = std::find_if(kDirectives.begin(), kDirectives.end(),
                                           [&](const auto& entry) { return name.is(entry.first); });
    line_.kind = known != kDirectives.end()          ? known->second
                 : name.kind == Token::Kind::kNumber ? Line::Kind::kRenumber
                                                     : Line::Kind::kOther;
    line_.text = hash64(name.text);
    line_.place = number_;
    const std::vector<SpacedPiece> pieces = readOperands();
    outline_.renumbers = outline_.renumbers || line_.kind == Line::Kind::kRenumber;
    if (line_.kind == Line::Kind::kOther) noteOddity(name.text);
    if (name.is("elifdef") || name.is("elifndef")) refuse("has an #elifdef or #elifndef");
    if (line_.kind == Line::Kind::kDefine || line_.kind == Line::Kind::kUndefine)
      return addMacro(pieces);

    line_.detail = static_cast<uint32_t>(outline_.operands.size());
    std::vector<Piece>& operands = outline_.operands.emplace_back();
    if (name.is("ifndef")) operands.push_back({Token::Kind::kPunctuation, "!"});
    if (name.is("ifdef") || name.is("ifndef")) {
      // Anything but one name makes a condition that cannot be worked out.
      operands.push_back({Token::Kind::kWord, "defined", hash64("defined")});
      if (pieces.size() != 1) return linkBranch();
    }
    operands.insert(operands.end(), pieces.begin(), pieces.end());
    line_.isOdd = (name.is("else") || name.is("endif")) && !pieces.empty();
    linkBranch();
  }

  void addMacro(const std::vector<SpacedPiece>& pieces) {
    // To a compiler, `$` and other characters may go on with the name.
    const auto mayContinueName = [](const SpacedPiece& piece) {
      return !piece.followsBlank && (piece.is("$") || piece.is("\\") || !isUtf8(piece.text));
    };
    if (pieces.empty() || !pieces[0].isWord() || pieces[0].is("defined") ||
        isOperatorName(pieces[0].text) || (pieces.size() > 1 && mayContinueName(pieces[1]))) {
      line_.kind = Line::Kind::kOther;
      return;
    }
    ReadMacro macro = readMacro(pieces);
    line_.isOdd = line_.kind == Line::Kind::kDefine ? macro.isOdd : pieces.size() > 1;
    line_.detail = static_cast<uint32_t>(outline_.macros.size());
    // clang warns of a header guard that tests one name and defines another.
    if (outline_.lines.size() == 1 && outline_.lines[0].kind == Line::Kind::kIf &&
        outline_.operands[0].size() == 3 && outline_.operands[0][2].word != macro.text.name) {
      noteOddity(macro.text.spelling);
    }
    outline_.macros.push_back(std::make_shared<MacroText>(std::move(macro.text)));
  }

  void linkBranch() {
    const auto here = static_cast<uint32_t>(outline_.lines.size());
    if (line_.kind == Line::Kind::kIf) return open_.push_back(here);
    if (line_.kind < Line::Kind::kElif || line_.kind > Line::Kind::kEndif) return;
    if (open_.empty() || (outline_.lines[open_.back()].kind == Line::Kind::kElse &&
                          line_.kind != Line::Kind::kEndif)) {
      return refuse("has a branch that belongs to no #if");
    }
    outline_.lines[std::exchange(open_.back(), here)].next = here;
    if (line_.kind == Line::Kind::kEndif) open_.pop_back();
  }

  void finishLine() {
    line_.firstQuotedWord = static_cast<uint32_t>(outline_.words.size());
    outline_.words.insert(outline_.words.end(), quoted_.begin(), quoted_.end());
    quoted_.clear();
    line_.endOfWords = static_cast<uint32_t>(outline_.words.size());
    outline_.layout = hashPair(outline_.layout, hashPair(line_.text, line_.place));
    outline_.lines.push_back(line_);
  }

  std::string text_;
  Lexer lexer_;
  Outline outline_;
  std::vector<uint32_t> open_;  // The latest line of each open conditional.

  Token token_;
  bool followsBlank_ = false;
  uint32_t number_ = 1;  // Of the line that the token starts on.
  size_t lineStart_ = 0;
  size_t lineEnd_ = text_.find('\n');

  Line line_;
  std::vector<WordId> quoted_;
  uint64_t comments_ = 0;  // Those that count with the next token of code.
};

}  // namespace

Outline outlineOf(std::string_view bytes) { return Outliner(bytes).read(); }

std::span<const WordId> callersLineWords() {
  static const std::array kWords = {hash64("source_location"), hash64("__builtin_LINE"),
                                    hash64("__builtin_COLUMN"),
                                    hash64("__builtin_source_location")};
  return kWords;
}

}  // namespace kflags
