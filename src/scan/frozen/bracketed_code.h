// A unit's tokens, with each bracket paired.
#pragma once

#include "kflags/scan/outline.h"

namespace kflags {

// The tokens from `begin` up to, but without, `end`.
struct TokenRange {
  size_t begin = 0;
  size_t end = 0;

  [[nodiscard]] bool empty() const { return begin >= end; }
  bool operator==(const TokenRange&) const = default;
};

inline constexpr size_t kNoToken = SIZE_MAX / 2;

// An index before the first token or after the last has empty text.
class BracketedCode {
 public:
  explicit BracketedCode(Tokens tokens);

  [[nodiscard]] size_t size() const { return tokens_.size(); }
  [[nodiscard]] bool isBalanced() const { return isBalanced_; }
  [[nodiscard]] std::string_view operator[](size_t at) const {
    return at < size() ? tokens_[at].text : std::string_view();
  }
  // `choices` has spaces between its words.
  [[nodiscard]] bool isOneOf(size_t at, std::string_view choices) const;
  [[nodiscard]] bool isWord(size_t at) const { return at < size() && tokens_[at].isWord(); }
  // A word, but not one such as `return` that an expression may follow.
  [[nodiscard]] bool isName(size_t at) const;
  [[nodiscard]] bool isIdentifier(size_t at) const;  // A word, but no keyword.
  [[nodiscard]] bool endsOperand(size_t at) const;
  [[nodiscard]] bool isScopeOperator(size_t at) const;   // The first colon of `::`.
  [[nodiscard]] bool isMemberAccess(size_t word) const;  // The name follows `.` or `->`.

  // The other bracket of a pair. Any other token is its own partner.
  [[nodiscard]] size_t partner(size_t at) const { return at < size() ? partners_[at] : at; }
  // The next token, or after an opening bracket the one that follows its partner.
  [[nodiscard]] size_t after(size_t at) const { return std::max(at, partner(at)) + 1; }
  [[nodiscard]] TokenRange inside(size_t open) const { return {open + 1, partner(open)}; }
  // The bracket that is open at this token; size() if there is none.
  [[nodiscard]] size_t enclosing(size_t at) const { return at < size() ? parents_[at] : size(); }

  // The token after the `>` that closes this `<`; just the next token if none does.
  [[nodiscard]] size_t afterAngles(size_t open) const;
  // The `<` that this `>` or `>>` closes; kNoToken if there is none.
  [[nodiscard]] size_t openingAngle(size_t close) const;
  // The token after a word and its template arguments, if it has any.
  [[nodiscard]] size_t afterWord(size_t word) const;
  // The first of `choices` that is in no bracket within the range; the range's end if none is.
  [[nodiscard]] size_t find(TokenRange range, std::string_view choices) const;
  // The first comma or semicolon outside brackets and template arguments, or the range's end.
  [[nodiscard]] size_t endOfItem(TokenRange range) const;
  // The parts of a list with commas. Of a very long list, only the first few hundred.
  [[nodiscard]] std::vector<TokenRange> items(TokenRange list) const;

  // The word before the `::` that precedes this word; kNoToken if there is none.
  [[nodiscard]] size_t qualifier(size_t word) const;
  // The last word of the qualified name that starts here.
  [[nodiscard]] size_t lastWordOfName(size_t start) const;
  // The first token of the qualified name that ends with this word.
  [[nodiscard]] size_t startOfName(size_t word) const;

 private:
  Tokens tokens_;
  std::vector<size_t> partners_;
  std::vector<size_t> parents_;
  bool isBalanced_ = true;
};

}  // namespace kflags
