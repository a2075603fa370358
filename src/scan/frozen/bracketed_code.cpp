#include "frozen/bracketed_code.h"

namespace kflags {

BracketedCode::BracketedCode(Tokens tokens)
    : tokens_(tokens), partners_(tokens.size()), parents_(tokens.size()) {
  constexpr std::string_view kBrackets = "([{)]}";
  constexpr size_t kDeepest = 1000;  // Its users recurse.
  std::vector<size_t> open;
  for (size_t at = 0; at < size() && isBalanced_; ++at) {
    partners_[at] = at;
    parents_[at] = open.empty() ? size() : open.back();
    const size_t kind = tokens[at].text.size() == 1 ? kBrackets.find(tokens[at].text[0]) : SIZE_MAX;
    if (kind >= kBrackets.size()) continue;
    if (kind < 3) {
      open.push_back(at);
      isBalanced_ = open.size() < kDeepest;
    } else if (open.empty() || tokens[open.back()].text[0] != kBrackets[kind - 3]) {
      isBalanced_ = false;
    } else {
      partners_[at] = open.back();
      partners_[open.back()] = at;
      open.pop_back();
    }
  }
  isBalanced_ = isBalanced_ && open.empty();
}

bool BracketedCode::isOneOf(size_t at, std::string_view choices) const {
  return kflags::isOneOf((*this)[at], choices);
}

bool BracketedCode::isName(size_t at) const {
  return isWord(at) && !isOperatorName((*this)[at]) &&
         !isOneOf(at, "return case else do throw co_return co_yield co_await");
}

bool BracketedCode::endsOperand(size_t at) const {
  return isName(at) || isOneOf(at, ") ]") ||
         (at < size() && (tokens_[at].isString() || tokens_[at].kind == Token::Kind::kNumber));
}

bool BracketedCode::isScopeOperator(size_t at) const {
  return (*this)[at] == ":" && (*this)[at + 1] == ":" && !tokens_[at + 1].followsBlank;
}

size_t BracketedCode::afterAngles(size_t open) const {
  int depth = 0;
  for (size_t at = open; at < size() && partner(at) >= at && (*this)[at] != ";"; at = after(at)) {
    if ((*this)[at] == "<" && (at == open || isWord(at - 1))) ++depth;
    if (isOneOf(at, "> >>")) depth -= static_cast<int>((*this)[at].size());
    if (depth <= 0) return at + 1;
  }
  return open + 1;
}

size_t BracketedCode::find(TokenRange range, std::string_view choices) const {
  size_t at = range.begin;
  while (at < range.end && !isOneOf(at, choices)) at = after(at);
  return std::min(at, range.end);
}

size_t BracketedCode::startOfName(size_t word) const {
  while (isScopeOperator(word - 2)) {
    if (!isName(word - 3)) return word - 2;
    word -= 3;
  }
  return word;
}

}  // namespace kflags
