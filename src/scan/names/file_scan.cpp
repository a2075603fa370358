#include "kflags/scan/file_scan.h"

#include <array>
#include <charconv>
#include <utility>

#include "kflags/scan/expanded_queries.h"
#include "kflags/support/files.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

// A string's characters in lower case, with its numeric escapes decoded and a space for any other.
std::string plainTextOf(std::string_view literal) {
  std::string text;
  for (const char* at = literal.begin() + 1; at < literal.end() - 1;) {
    int code = static_cast<unsigned char>(*at++);
    if (code == '\\') {
      const bool isHex = *at == 'x';
      code = ' ';
      const char* limit = isHex || literal.end() - at < 3 ? literal.end() : at + 3;
      at = std::max(at + 1, std::from_chars(at + (isHex ? 1 : 0), limit, code, isHex ? 16 : 8).ptr);
    }
    text += toLower(static_cast<char>(code));
  }
  return text;
}

// Whether the token at `at` is the operand of `defined` or of #ifdef.
bool isTested(Tokens tokens, size_t at) {
  const size_t before = at - (tokens[at - 1].is("(") ? 2 : 1);
  return tokens[before].is("defined") || (before == 1 && tokens[1].text.ends_with("def"));
}

class TextScanner {
 public:
  TextScanner(std::string_view text, Owner owner) : outline_(outlineOf(text, Layout::kDrop)) {
    scan_.owner = owner;
    scan_.content = outline_.content;
    scan_.doubt = outline_.doubt;
  }

  FileScan scan() {
    for (const Outline::Line& line : outline_.lines) {
      const Tokens tokens = outline_.tokensOf(line);
      for (size_t i = 0; i < tokens.size(); ++i) noteToken(tokens.subspan(i));
      if (line.kind == Outline::Line::Kind::kCode) {
        readCode(tokens);
      } else if (tokens.size() > 1) {
        readDirective(tokens);
      }
    }
    // The call that a stray parenthesis closes may have started anywhere.
    if (outline_.hasStrayParenthesis) std::erase(scan_.calls, 0);
    scan_.calls.push_back(0);
    extend(scan_.calls, std::move(directiveCalls_));
    if (scan_.owner == Owner::kProject) extend(scan_.words, std::exchange(scan_.quotedWords, {}));
    sortUnique(scan_.words);
    sortUnique(scan_.quotedWords);
    scan_.setsTarget |= pushedOptions_ > 0;
    scan_.readsUnlistedFile |= hasLoneDot_ && passesInclude_;
    if (scan_.doubt != Doubt::kNone) {
      std::string plain = lowered(outline_.text);
      std::erase(plain, '\0');
      scan_.mayHideQuery = has(plain, "has_include") || has(plain, "has_embed");
      scan_.readsUnlistedFile |= has(plain, "incbin");
    }
    return std::move(scan_);
  }

 private:
  // Dropping most repeats here spares sorting the hundreds of thousands of words of a toolkit.
  bool isRecent(WordId word) { return std::exchange(recent_[word % recent_.size()], word) == word; }

  void readCode(Tokens tokens) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (!token.continuesCall && !scan_.calls.empty() && scan_.calls.back() != 0)
        scan_.calls.push_back(0);
      if (token.isString()) {
        addWordsIn(token.text, scan_.calls);
        addWordsIn(token.text, scan_.quotedWords);
      }
      if (token.word == 0) continue;
      const bool isNew = !isRecent(token.word);
      if (isNew) scan_.words.push_back(token.word);
      const bool isAlone =
          !token.continuesCall && i + 1 < tokens.size() && !tokens[i + 1].continuesCall;
      if (isNew || !isAlone || outline_.hasStrayParenthesis) scan_.calls.push_back(token.word);
    }
  }

  // A pragma or an assembler's directive may be written as a string, or as tokens for `#` to quote.
  // `rest` is the token and the rest of its line.
  void noteToken(Tokens rest) {
    static const Token kEnd;
    const Token& token = rest[0];
    const Token& next = rest.size() > 1 ? rest[1] : kEnd;
    if (token.isString()) {
      notePragma(token.text, rest.first(1));
      noteAssembly(plainTextOf(token.text), next);
    } else if (token.isWord()) {
      if (token.is("GCC") || token.is("clang") || token.is("warning") || token.is("error"))
        notePragma(strf("{} {}", token.text, next.text),
                   rest.subspan(std::min<size_t>(2, rest.size())));
      if (token.is("pop_macro") || token.is("push_macro"))
        notePragma(token.text, rest.first(std::min<size_t>(3, rest.size())));
      scan_.makesSystemHeader |= token.is("system_header");
      if (toLower(token.text[0]) == 'i' && (token.text.size() == 6 || token.text.size() == 7)) {
        const std::string word = lowered(token.text);
        passesInclude_ |= word == "include" && (next.is(",") || next.is(")"));
        scan_.readsUnlistedFile |= word == "incbin" || (word == "include" && followsDot_ &&
                                                        (next.isString() || next.isWord()));
      }
    } else {
      adjacentStrings_.clear();
    }
    followsDot_ = token.is(".");
  }

  void notePragma(std::string_view text, Tokens rest) {
    const auto occurs = [&](std::string_view part) { return has(text, part); };
    scan_.makesSystemHeader |= occurs("system_header");
    scan_.readsUnlistedFile |= occurs("GCC dependency") || occurs("clang dependency");
    // GCC's headers of intrinsics take each target back before they end.
    if (occurs("GCC push_options")) ++pushedOptions_;
    if (occurs("GCC pop_options") && pushedOptions_ > 0) --pushedOptions_;
    scan_.setsTarget |= pushedOptions_ == 0 && (occurs("GCC target") || occurs("GCC optimize"));
    if (occurs("-W") && (occurs("warning") || occurs("error"))) {
      scan_.warnsOfMacros |= occurs("-Wundef") || occurs("-Wunused-macros");
      scan_.warnsOfText |=
          std::ranges::any_of(std::array{"-Wdocumentation", "-Weverything", "-Wtraditional",
                                         "-whitespace", "-Wreserved", "-compat"},
                              occurs);
    }
    if (occurs("pop_macro") || occurs("push_macro"))
      addWordsOf(rest, scan_.poppedMacros, scan_.poppedMacros);
    if (occurs("GCC poison") || occurs("clang poison") || occurs("clang final") ||
        occurs("clang deprecated") || occurs("clang restrict_expansion"))
      addWordsOf(rest, scan_.poisonedWords, scan_.poisonedWords);
  }

  void noteAssembly(const std::string& text, const Token& next) {
    constexpr size_t kLongestDirective = 8;
    const std::string all = adjacentStrings_ + text;
    adjacentStrings_ = all.substr(all.size() - std::min(all.size(), kLongestDirective));
    const std::string last = text.substr(text.find_last_of(" \t;") + 1);
    hasLoneDot_ |= last == "." && (next.is("#") || next.isWord());
    const bool mayGoOnInMacro = next.isWord() || next.endsLine();
    scan_.readsUnlistedFile |= has(all, "incbin") || has(all, ".include ") ||
                               has(all, ".include\t") || has(all, ".include\"") ||
                               (mayGoOnInMacro && (last == ".inc" || last == ".include"));
  }

  void readDirective(Tokens tokens) {
    const Token& name = tokens[1];
    const Tokens operands = tokens.subspan(2);
    const bool namesMacro = !operands.empty() && operands[0].isWord();
    if (namesMacro && (name.is("define") || name.is("undef")))
      scan_.changes.push_back({operands[0].word, name.is("define") && tested_ == operands[0].word});
    tested_ = namesMacro && name.is("ifndef") ? operands[0].word : 0;
    const bool isMarker = name.kind == Token::Kind::kNumber;
    scan_.makesSystemHeader |= isMarker;
    scan_.renamesFile |= isMarker || (name.is("line") && (namesMacro || operands.size() > 1));
    if (namesMacro && name.is("define")) return readDefinition(tokens);

    Tokens expanded = operands;
    if (name.text.starts_with("include") || name.is("import") || name.is("embed")) {
      if (!operands.empty() && operands[0].kind == Token::Kind::kHeaderName) {
        using enum Include::Kind;
        addInclude(operands[0], name.is("embed")          ? kEmbed
                                : name.is("include_next") ? kNext
                                                          : kInclude);
        expanded = operands.subspan(1);
      } else {
        scan_.includesComputedHeader = true;
        addWordsOf(operands, scan_.headerMacros, scan_.headerMacros);
      }
    }
    addWordsOf(expanded, directiveCalls_, directiveCalls_);
    addWordsOf(expanded, scan_.words, scan_.quotedWords);
    directiveCalls_.push_back(0);
    for (size_t i = 2; i < tokens.size(); ++i) readQuery(tokens, i, nullptr);
  }

  void readDefinition(Tokens tokens) {
    const MacroParts definition(tokens.subspan(2));
    FileScan::MacroBody macro{tokens[2].word, std::string(tokens[2].text), definition.pastes()};
    definition.addWords(macro.words, macro.words);
    definition.addWords(scan_.words, scan_.quotedWords);
    scan_.words.push_back(macro.name);
    macro.takesArguments = definition.head.size() > 1;
    const bool isAlias = definition.body.size() == 1 && definition.body[0].isWord();
    if (!macro.takesArguments && (isAlias || definition.mayBeHeaderName()))
      macro.nameInBody = spellingOf(definition.body);
    scan_.macros.push_back(std::move(macro));
    for (size_t i = tokens.size() - definition.body.size(); i < tokens.size(); ++i)
      readQuery(tokens, i, &definition);
  }

  Include& addInclude(const Token& header, Include::Kind kind) {
    return scan_.includes.emplace_back(Include{
        std::string(header.text.substr(1, header.text.size() - 2)), header.text[0] == '"', kind});
  }

  // `macro` is the #define that the tokens make up, if they do.
  void readQuery(Tokens tokens, size_t at, const MacroParts* macro) {
    const Token& query = tokens[at];
    if (!isHeaderQuery(query) || isTested(tokens, at)) return;
    const Tokens rest = tokens.subspan(at + 1);
    const bool isCalled = rest.size() > 1 && rest[0].is("(");
    const bool isBuiltIn = query.text.starts_with("__has_");
    if (!isCalled || rest[1].kind != Token::Kind::kHeaderName) {
      // The calls of a plain wrapper are found by the wrapper's own name.
      const bool passesOn =
          macro != nullptr && isHeaderQuery(macro->head[0]) && !query.is("__has_embed") &&
          (rest.empty() ? macro->head.size() == 1
                        : rest.size() > 2 && macro->parameters == std::vector{rest[1].word} &&
                              rest[2].is(")"));
      // A flag may have a name like a wrapper's, but a wrapper may be handed to another macro.
      const bool isFlag =
          !isBuiltIn && macro == nullptr && (rest.empty() || !has("(,)", rest[0].text));
      const bool asksForMacro = isCalled && macro == nullptr && !query.is("__has_embed") &&
                                rest.size() > 2 && rest[1].isWord() && rest[2].is(")");
      if (asksForMacro) scan_.expandedQueries.emplace_back(rest[1].text);
      scan_.asksComputedHeader |= !passesOn && !isFlag && !asksForMacro;
      return;
    }
    Include& include = addInclude(
        rest[1], query.is("__has_embed") ? Include::Kind::kEmbed : Include::Kind::kQuery);
    include.isInMacro = macro != nullptr;
    if (include.isQuoted || (isBuiltIn && macro == nullptr)) return;
    if (macro == nullptr) {
      scan_.expandedQueries.emplace_back(rest[1].text);
      return;
    }
    // The compiler puts such a name together from tokens, after it has expanded them.
    std::vector<WordId> words;
    addWordsIn(include.name, words);
    scan_.asksComputedHeader |= mayBeRespelled(include.name) ||
                                std::ranges::find_first_of(words, macro->parameters) != words.end();
    extend(scan_.queryWords, std::move(words));
  }

  const Outline outline_;
  FileScan scan_;
  std::vector<WordId> directiveCalls_;
  std::string adjacentStrings_;  // The last characters of the strings before the current token.
  std::array<WordId, 1024> recent_ = {};  // Words of code.
  bool followsDot_ = false;
  // Together, these may make `.include`: a string "." that a macro continues, and that word as an
  // argument.
  bool hasLoneDot_ = false;
  bool passesInclude_ = false;
  int pushedOptions_ = 0;
  WordId tested_ = 0;  // By the previous directive, if that was an #ifndef.
};

}  // namespace

FileScan scanText(std::string_view text, Owner owner) { return TextScanner(text, owner).scan(); }

std::string definitionLines(const Strings& macros) {
  std::string lines;
  for (std::string macro : macros) {
    if (const size_t equals = macro.find('='); equals != std::string::npos) macro[equals] = ' ';
    append(lines, "#define ", macro, "\n\n");
  }
  return lines;
}

FileScan scanDefinitions(const Strings& macros) {
  FileScan scan = scanText(definitionLines(macros), Owner::kProject);
  scan.changes.clear();  // The config header checks those.
  return scan;
}

const FileScan& Scanner::scan(const std::string& path, Owner owner) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[encode(path, owner)];
  lock.unlock();
  std::call_once(slot.once, [&] {
    const bool wasRead = viewFile(
        joinPath(folder_, path), [&](std::string_view text) { slot.scan = scanText(text, owner); });
    if (wasRead) return;
    slot.scan.wasRead = false;
    slot.scan.doubt = Doubt::kAlways;
  });
  return slot.scan;
}

}  // namespace kflags
