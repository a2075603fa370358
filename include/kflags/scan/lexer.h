// Splits C, C++ or CUDA into preprocessing tokens. It expands nothing and knows no grammar.
#pragma once

#include <deque>

#include "kflags/support/text.h"

namespace kflags {

// The hash64 of a word or a number. It is only ever a key in a look-up table.
using WordId = uint64_t;

struct Token {
  enum class Kind : uint8_t {
    kEnd,
    kEndOfLine,
    kWord,
    kNumber,
    kString,
    kHeaderName,
    kPunctuation
  };

  // Valid while the lexer lives. Punctuation is one character, `##`, or an operator such as `&&`.
  std::string_view text = {};
  Kind kind = Kind::kEnd;
  bool followsBlank = false;  // A comment is a blank, but a line continuation is not.
  bool isDigraph = false;     // The text is `#` or `##`, but the source spells `#` as `%:`.

  bool continuesCall = false;  // In an Outline: it may be in one macro call with earlier code.
  uint32_t offset = 0;
  WordId word = 0;  // In an Outline: of a word, or of a number that is more than digits, U and L.

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool isWord() const { return kind == Kind::kWord; }
  [[nodiscard]] bool isString() const { return kind == Kind::kString; }
  [[nodiscard]] bool endsLine() const { return kind <= Kind::kEndOfLine; }
};

// Whether some compiler may see code where the lexer sees a comment or a literal.
enum class Doubt {
  kNone,
  kBeforeCxx11,  // C and old C++, which may lack raw strings or `//`.
  kBeforeCxx14,  // Those and C++11, which may lack digit separators.
  kAlways,
};

// A line ends in LF, CR LF or CR.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  // Skips comments, blanks and line continuations.
  Token next();

  // Tells the lexer that its last token is the name of a directive.
  void startDirective(const Token& name);

  // Like next(), but takes `<name>` or `"name"` as one kHeaderName, with its delimiters.
  Token nextHeaderName();

  [[nodiscard]] size_t position() const { return position_; }  // The end of the last token.
  [[nodiscard]] Doubt doubt() const;  // About the whole text, once all tokens are taken.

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
  bool skipBlanks();
  void skipBlockComment();
  void skipLineComment();
  std::string_view wordCharacters();
  Token token();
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
