#include "scan.h"

#include "kflags/scan/lexer.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

class TextScanner {
 public:
  TextScanner(std::string_view text, Owner owner,
              const std::unordered_map<WordId, uint32_t>& symbols)
      : lexer_(text), inProject_(owner == Owner::kProject), symbols_(symbols) {}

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
    sortUnique(scan_.mentions);
    return std::move(scan_);
  }

 private:
  void finish(std::vector<WordId>& statement) {
    sortUnique(statement);
    if (inProject_ && !statement.empty()) scan_.statements.push_back(statement);
    statement.clear();
  }

  WordId mention(std::string_view word) {
    const WordId id = hash64(word);
    if (const auto found = symbols_.find(id); found != symbols_.end()) {
      scan_.mentions.push_back(found->second);
    }
    return id;
  }

  void note(const Token& token, std::vector<WordId>* words) {
    if (token.isWord() || token.kind == Token::Kind::kNumber) {
      const WordId id = mention(token.text);
      if (words != nullptr) words->push_back(id);
    } else if (token.kind == Token::Kind::kString && inProject_) {
      // A string may become a pragma: _Pragma("unroll FACTOR").
      for (const char* at = token.text.begin(); at != token.text.end();) {
        const char* end = std::find_if_not(at, token.text.end(), isWordChar);
        if (end != at) mention({at, end});
        at = end == at ? at + 1 : end;
      }
    }
  }

  bool noteHeaderName() {
    const std::string_view name = lexer_.headerName();
    if (!name.empty()) scan_.headerNames.emplace_back(name);
    return !name.empty();
  }

  // Reads to the end of the line.
  std::vector<Token> restOfLine(std::vector<WordId>& words) {
    std::vector<Token> tokens;
    for (Token token = lexer_.next(); !token.endsLine(); token = lexer_.next()) {
      note(token, &words);
      // Libraries wrap __has_include in macros of similar names.
      if (token.is("(") && !tokens.empty() && has(lowered(tokens.back().text), "has_include")) {
        noteHeaderName();
      }
      tokens.push_back(token);
    }
    return tokens;
  }

  void directive() {
    const Token name = lexer_.next();
    if (name.endsLine()) return;
    if (name.text.starts_with("include") || name.is("import")) {
      if (!inProject_) {
        lexer_.headerName();
      } else if (!noteHeaderName()) {
        scan_.computesHeaderName = true;
      }
    }
    std::vector<WordId> words;
    const std::vector<Token> tokens = restOfLine(words);
    const bool namesMacro = !tokens.empty() && tokens[0].isWord();
    if (namesMacro && inProject_ && (name.is("define") || name.is("undef"))) {
      if (const auto found = symbols_.find(words[0]); found != symbols_.end()) {
        scan_.changes.push_back({found->second, name.is("define") && tested_ == words[0]});
      }
    }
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

  Lexer lexer_;
  bool inProject_;
  const std::unordered_map<WordId, uint32_t>& symbols_;
  FileScan scan_;
  WordId tested_ = 0;  // By the previous directive, if that was an #ifndef.
};

}  // namespace

Scanner::Scanner(const SymbolTable& table, std::string folder) : folder_(std::move(folder)) {
  for (uint32_t i = 0; i < table.symbols.size(); ++i)
    symbols_.emplace(hash64(table.symbols[i].name), i);
}

const FileScan& Scanner::scanFile(const std::string& path, Owner owner) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[encode(path, owner)];
  lock.unlock();
  std::call_once(slot.once, [&] {
    viewFile(joinPath(folder_, path),
             [&](std::string_view text) { slot.scan = scanText(text, owner); });
  });
  return slot.scan;
}

FileScan Scanner::scanText(std::string_view text, Owner owner) const {
  return TextScanner(text, owner, symbols_).scan();
}

}  // namespace kflags
