// A source or header, reduced to its directives and to a hash and the words of each other line.
#pragma once

#include <memory>
#include <span>

#include "kflags/scan/file_scan.h"

namespace kflags {

// A token of a condition or of a macro's body. Unlike the lexer's, `&&` is one.
struct Piece {
  Token::Kind kind;
  std::string text;
  WordId word = 0;  // Of a word or a number.

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool isWord() const { return kind == Token::Kind::kWord; }
  static auto fields(auto& self) { return std::tie(self.kind, self.text, self.word); }
};

// A #define; or, with only a name, an #undef.
struct MacroText {
  WordId name = 0;
  std::string spelling;
  uint64_t hash = 0;  // Equal for definitions that a compiler takes to be the same.
  bool takesArguments = false;
  bool isVariadic = false;
  bool pastes = false;
  bool isUnbalanced = false;  // In its parentheses.
  std::vector<WordId> parameters;
  std::vector<Piece> body;
  std::vector<WordId> words;  // Of the body, without the parameters.
  std::vector<WordId> quotedWords;

  static auto fields(auto& self) {
    return std::tie(self.name, self.spelling, self.hash, self.takesArguments, self.isVariadic,
                    self.pastes, self.isUnbalanced, self.parameters, self.body, self.words,
                    self.quotedWords);
  }
};

struct Outline {
  // A logical line that is not blank.
  struct Line {
    enum class Kind : uint8_t {
      kCode,
      kIf,
      kElif,
      kElse,
      kEndif,
      kDefine,
      kUndefine,
      kInclude,
      kPragma,
      kError,
      kWarning,
      kRenumber,  // #line.
      kOther,
    };

    Kind kind = Kind::kCode;
    bool isOdd = false;  // A directive that a compiler may complain of.
    bool startsWithParenthesis = false;
    uint32_t closes = 0;  // Parentheses of earlier lines.
    uint32_t opens = 0;   // Those that it leaves open.
    uint32_t number = 0;
    uint32_t next = 0;    // Of a conditional's line: the line that ends its branch.
    uint32_t detail = 0;  // Of a directive: its place in `macros`, or else in `operands`.
    uint32_t firstWord = 0;
    uint32_t firstQuotedWord = 0;
    uint32_t endOfWords = 0;
    uint64_t text = 0;   // Covers its tokens, and where there are blanks between them.
    uint64_t place = 0;  // Covers the line and column of each token.
  };

  [[nodiscard]] std::span<const WordId> wordsOf(const Line& line) const {
    return {words.data() + line.firstWord, words.data() + line.firstQuotedWord};
  }
  // Those in its strings.
  [[nodiscard]] std::span<const WordId> quotedWordsOf(const Line& line) const {
    return {words.data() + line.firstQuotedWord, words.data() + line.endOfWords};
  }

  std::vector<Line> lines;
  std::vector<WordId> words;
  std::vector<std::shared_ptr<const MacroText>> macros;
  // What follows a directive's name. `#ifndef X` has those of `#if !defined X`, and a header's name
  // is one string with its delimiters.
  std::vector<std::vector<Piece>> operands;

  Digest content;
  uint64_t layout = 0;  // Covers all but the text of its ordinary comments.
  // Covers what a compiler may complain of even in a comment or in a branch that it skips.
  uint64_t oddities = 0;
  Doubt doubt = Doubt::kNone;
  std::string obstacle;  // If not empty, why the lines cannot be followed.
  bool asksForCallersLine = false;
  bool renumbers = false;
};

Outline outlineOf(std::string_view bytes);

// The words through which a function learns where it is called from.
std::span<const WordId> callersLineWords();

}  // namespace kflags
