#include "kflags/scan/file_scan.h"

#include <bit>
#include <unordered_set>
#include <utility>

#include "kflags/support/files.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

// In linear time: the toolkit's headers have some hundred thousand words.
std::vector<WordId> distinct(const std::vector<WordId>& words) {
  std::vector<WordId> table(std::bit_ceil(2 * words.size() + 1));
  std::vector<WordId> kept;
  for (const WordId word : words) {
    size_t slot = word & (table.size() - 1);
    while (table[slot] != 0 && table[slot] != word) slot = (slot + 1) & (table.size() - 1);
    if (std::exchange(table[slot], word) == 0) kept.push_back(word);
  }
  return kept;
}

// Libraries wrap __has_include in macros of similar names.
bool isHeaderQuery(const Token& token) {
  return token.isWord() && (has(token.text, "has_include") || has(token.text, "HAS_INCLUDE") ||
                            token.is("__has_embed"));
}

bool namesAssembledFile(std::string_view text) {
  const std::string plain = lowered(text);
  return has(plain, "incbin") || has(plain, ".include ") || has(plain, ".include\\");
}

class TextScanner {
 public:
  TextScanner(std::string_view text, Owner owner)
      : text_(text), lexer_(text), inProject_(owner == Owner::kProject) {
    scan_.owner = owner;
    scan_.content = hashOf(text);
  }

  FileScan scan() {
    bool atLineStart = true;
    size_t depth = 0;
    std::vector<WordId> statement;
    for (Token token = lexer_.next(); token.kind != Token::Kind::kEnd; token = lexer_.next()) {
      if (atLineStart && token.is("#")) {
        directive();
        continue;
      }
      atLineStart = token.endsLine();
      note(token, inProject_ ? &statement : nullptr);
      if (token.kind != Token::Kind::kPunctuation) continue;
      if (token.is("(")) ++depth;
      if (token.is(")") && depth > 0) --depth;
      if (depth == 0 && (token.is(";") || token.is("{") || token.is("}"))) finish(statement);
    }
    finish(statement);
    scan_.words = distinct(scan_.words);
    scan_.makesSystemHeader = scan_.makesSystemHeader || has(text_, "system_header") ||
                              contains(scan_.words, hash64("system_header"));
    scan_.doubt = isUtf16(text_) ? Doubt::kAlways : lexer_.doubt();
    if (scan_.doubt != Doubt::kNone) {
      std::string plain = lowered(text_);
      std::erase(plain, '\0');
      scan_.mayHideQuery = has(plain, "has_include");
      scan_.assemblesFile = scan_.assemblesFile || has(plain, ".incbin");
    }
    return std::move(scan_);
  }

 private:
  void finish(std::vector<WordId>& statement) {
    sortUnique(statement);
    if (inProject_ && !statement.empty()) scan_.statements.push_back(statement);
    statement.clear();
  }

  void note(const Token& token, std::vector<WordId>* words) {
    if (token.kind == Token::Kind::kString) {
      adjacentStrings_ += token.text.substr(1, token.text.size() - 2);
      scan_.assemblesFile = scan_.assemblesFile || namesAssembledFile(adjacentStrings_);
      adjacentStrings_.erase(
          0, adjacentStrings_.size() - std::min<size_t>(adjacentStrings_.size(), 8));
    } else if (!token.endsLine()) {
      adjacentStrings_.clear();
      if (token.text.size() == 6 && lowered(token.text) == "incbin") scan_.assemblesFile = true;
    }
    if (token.isWord() || token.kind == Token::Kind::kNumber) {
      scan_.words.push_back(hash64(token.text));
      if (words != nullptr) words->push_back(scan_.words.back());
    } else if (token.kind == Token::Kind::kString) {
      // A string may become a pragma: _Pragma("unroll FACTOR").
      if (inProject_) addWordsIn(token.text, scan_.words);
      if (words != nullptr) addWordsIn(token.text, *words);
    }
  }

  void addInclude(std::string_view name, Include::Kind kind, bool isInMacro) {
    scan_.includes.push_back(
        {std::string(name), text_[lexer_.position() - 1] == '"', kind, isInMacro});
  }

  // `before` are the directive's tokens up to a query's name.
  void noteQuery(const std::vector<Token>& before, const Token& next, bool isDefinition) {
    const bool definesQuery = isDefinition && isHeaderQuery(before[0]);
    if (definesQuery && before.size() == 1) return;
    if (next.is("(")) {
      const std::string_view name = lexer_.headerName();
      addWordsIn(name, scan_.words);  // A wrapper expands the macros in it.
      if (!name.empty()) {
        scan_.askedHeaders.emplace_back(name);
        addInclude(name,
                   before.back().is("__has_embed") ? Include::Kind::kEmbed : Include::Kind::kQuery,
                   isDefinition);
        const bool takesArguments = isDefinition && before.size() > 1 && before[1].is("(");
        for (size_t i = 2; takesArguments && i < before.size() && !before[i].is(")"); ++i) {
          if (has(name, before[i].text)) scan_.asksComputedHeader = true;
        }
        return;
      }
    } else if (!isDefinition || !before.back().text.starts_with("__has_include")) {
      return;  // It only tests whether there is such a query.
    }
    // A wrapper's own calls are found by its name.
    if (!definesQuery) scan_.asksComputedHeader = true;
  }

  // Reads to the end of the line.
  std::vector<Token> restOfLine(std::vector<WordId>& words, bool isDefinition) {
    std::vector<Token> tokens;
    while (true) {
      const Token token = lexer_.next();
      if (!tokens.empty() && isHeaderQuery(tokens.back())) noteQuery(tokens, token, isDefinition);
      if (token.endsLine()) return tokens;
      note(token, &words);
      tokens.push_back(token);
    }
  }

  void directive() {
    const Token name = lexer_.next();
    if (name.endsLine()) return;
    bool isComputed = false;
    if (name.text.starts_with("include") || name.is("import") || name.is("embed")) {
      const std::string_view header = lexer_.headerName();
      isComputed = header.empty();
      if (!isComputed) {
        scan_.includedHeaders.emplace_back(header);
        addInclude(header,
                   name.is("embed")          ? Include::Kind::kEmbed
                   : name.is("include_next") ? Include::Kind::kNext
                                             : Include::Kind::kInclude,
                   false);
      }
    }
    if (name.kind == Token::Kind::kNumber) scan_.makesSystemHeader = true;
    lexer_.startDirective(name);
    std::vector<WordId> words;
    const std::vector<Token> tokens = restOfLine(words, name.is("define"));
    scan_.includesComputedHeader = scan_.includesComputedHeader || isComputed;
    if (isComputed) extend(scan_.headerMacros, words);
    const bool namesMacro = !tokens.empty() && tokens[0].isWord();
    if (namesMacro && (name.is("define") || name.is("undef")))
      scan_.changes.push_back({words[0], name.is("define") && tested_ == words[0]});
    tested_ = namesMacro && name.is("ifndef") ? words[0] : 0;
    if (namesMacro && name.is("define")) {
      addMacro(tokens, words);
    } else {
      finish(words);
    }
  }

  void addMacro(const std::vector<Token>& tokens, std::vector<WordId>& words) {
    FileScan::MacroBody& macro = scan_.macros.emplace_back();
    macro.name = words[0];
    macro.spelling = tokens[0].text;
    words.erase(words.begin());
    // Parameters stand for the words of a call, and are none themselves.
    size_t i = 1;
    if (tokens.size() > 1 && tokens[1].is("(") &&
        tokens[1].offset == tokens[0].offset + tokens[0].text.size()) {
      for (; i < tokens.size() && !tokens[i].is(")"); ++i) {
        if (tokens[i].isWord()) std::erase(words, hash64(tokens[i].text));
      }
    }
    // `, ## __VA_ARGS__` only drops a comma.
    for (; i < tokens.size(); ++i) {
      macro.pastes = macro.pastes || (tokens[i].is("##") && !tokens[i - 1].is(","));
    }
    macro.words = std::move(words);
  }

  std::string_view text_;
  Lexer lexer_;
  bool inProject_;
  FileScan scan_;
  std::string adjacentStrings_;  // The end of the strings just before the current token.
  WordId tested_ = 0;            // By the previous directive, if that was an #ifndef.
};

}  // namespace

void addWordsIn(std::string_view text, std::vector<WordId>& words) {
  for (const char* at = text.begin(); at != text.end();) {
    const char* end = std::find_if_not(at, text.end(), isWordChar);
    if (end != at) words.push_back(hash64({at, end}));
    at = end == at ? at + 1 : end;
  }
}

FileScan scanText(std::string_view text, Owner owner) { return TextScanner(text, owner).scan(); }

bool readsClock(const FileScan& scan) {
  const std::array clocks = {hash64("__DATE__"), hash64("__TIME__"), hash64("__TIMESTAMP__")};
  return std::ranges::find_first_of(scan.words, clocks) != scan.words.end();
}

bool readsClock(const std::vector<const FileScan*>& scans) {
  return std::ranges::any_of(scans, [](const FileScan* scan) { return readsClock(*scan); });
}

bool assemblesFile(const std::vector<const FileScan*>& scans) {
  return std::ranges::any_of(scans, &FileScan::assemblesFile);
}

FileScan joinToolchainScans(const std::vector<const FileScan*>& scans) {
  FileScan all{.owner = Owner::kToolchain};
  std::string contents;
  std::unordered_set<uint64_t> macros;
  std::unordered_set<uint64_t> changes;
  for (const FileScan* scan : scans) {
    encodeTo(contents, scan->content);
    all.wasRead = all.wasRead && scan->wasRead;
    all.doubt = std::max(all.doubt, scan->doubt);
    all.assemblesFile = all.assemblesFile || scan->assemblesFile;
    all.makesSystemHeader = all.makesSystemHeader || scan->makesSystemHeader;
    all.mayHideQuery = all.mayHideQuery || scan->mayHideQuery;
    all.asksComputedHeader = all.asksComputedHeader || scan->asksComputedHeader;
    all.includesComputedHeader = all.includesComputedHeader || scan->includesComputedHeader;
    extend(all.words, scan->words);
    extend(all.askedHeaders, scan->askedHeaders);
    extend(all.includedHeaders, scan->includedHeaders);
    extend(all.headerMacros, scan->headerMacros);
    for (const FileScan::MacroBody& macro : scan->macros) {
      if (macros.insert(hash64(encode(macro))).second) all.macros.push_back(macro);
    }
    for (const FileScan::Change& change : scan->changes) {
      if (changes.insert(hash64(encode(change))).second) all.changes.push_back(change);
    }
  }
  all.content = hashOf(contents);
  all.words = distinct(all.words);
  sortUnique(all.askedHeaders);
  sortUnique(all.includedHeaders);
  sortUnique(all.headerMacros);
  return all;
}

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
