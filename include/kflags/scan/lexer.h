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

// Whether it is an operator such as `&&`, which the lexer gives as two tokens.
bool isLongOperator(std::string_view text);

// Whether some compiler may see code where the lexer sees a comment or a literal.
enum class Doubt {
  kNone,
  kInOldDialects,  // C and C++11, which may lack raw strings, digit separators or `//`.
  kAlways,
};

// A line ends in LF, CR LF or CR.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  // Skips comments, blanks and line continuations.
  Token next();

  // Tells it that this token, the last that it gave, is the name of a directive.
  void startDirective(const Token& name);

  // Takes `<name>` or `"name"` if that comes next, and returns the name; else nothing, as "".
  std::string_view headerName();

  [[nodiscard]] size_t position() const { return position_; }  // The end of what it has read.
  [[nodiscard]] Doubt doubt() const;  // About the whole text, once that has been read.

 private:
  [[nodiscard]] char at(size_t offset) const {
    return offset < text_.size() ? text_[offset] : '\0';
  }
  [[nodiscard]] bool endsLineAt(size_t offset) const {
    return offset >= text_.size() || text_[offset] == '\n' || text_[offset] == '\r';
  }
  [[nodiscard]] size_t afterContinuations(size_t offset) const;
  [[nodiscard]] size_t following(size_t offset) const { return afterContinuations(offset + 1); }
  bool take(std::string_view characters);
  void skipBlanks();
  void skipBlockComment();
  void skipLineComment();
  std::string_view wordCharacters();
  Token word();
  Token quoted(size_t start);
  Token rawString(size_t start);
  Token number();
  [[nodiscard]] Token since(size_t start, Token::Kind kind) const;
  void raise(Doubt doubt) { doubt_ = std::max(doubt_, doubt); }

  std::string_view text_;
  size_t position_ = 0;
  std::deque<std::string> joined_;  // Tokens that a line continuation ran through.
  Doubt doubt_ = Doubt::kNone;
};

// Turns each CR that ends a line by itself into LF, so that lines are counted as a compiler does.
std::string withLineFeeds(std::string text);

}  // namespace kflags
