// Splits C, C++ or CUDA into preprocessing tokens. It expands nothing and knows no grammar.
#pragma once

#include <deque>

#include "kflags/support/text.h"

namespace kflags {

struct Token {
  enum class Kind { kEnd, kEndOfLine, kWord, kNumber, kString, kPunctuation };

  Kind kind = Kind::kEnd;
  std::string_view text;  // Valid while the lexer lives. Punctuation is one character, or `##`.
  size_t offset = 0;

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool isWord() const { return kind == Kind::kWord; }
  [[nodiscard]] bool endsLine() const { return kind <= Kind::kEndOfLine; }
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  // Skips comments, blanks and line continuations.
  Token next();

  // Takes `<name>` or `"name"` if that comes next, and returns the name; else nothing, as "".
  std::string_view headerName();

 private:
  [[nodiscard]] char at(size_t offset) const {
    return offset < text_.size() ? text_[offset] : '\0';
  }
  [[nodiscard]] size_t afterContinuations(size_t offset) const;
  void skipBlanks();
  Token word();
  Token quoted(size_t start);
  Token rawString(size_t start);
  Token number();
  [[nodiscard]] Token since(size_t start, Token::Kind kind) const;

  std::string_view text_;
  size_t position_ = 0;
  std::deque<std::string> joined_;  // Words that a line continuation ran through.
};

}  // namespace kflags
