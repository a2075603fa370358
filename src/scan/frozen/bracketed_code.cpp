#include "frozen/bracketed_code.h"

#include "kflags/support/keywords.h"

namespace kflags {
namespace {

// A `<` may be a comparison, so without a limit each one could start a search of the whole list.
constexpr size_t kLongestTemplateArguments = 1000;

}  // namespace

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

bool BracketedCode::isIdentifier(size_t at) const {
  return isWord(at) && !isCxxKeyword((*this)[at]);
}

bool BracketedCode::endsOperand(size_t at) const {
  return isName(at) || isOneOf(at, ") ]") ||
         (at < size() && (tokens_[at].isString() || tokens_[at].kind == Token::Kind::kNumber));
}

bool BracketedCode::isScopeOperator(size_t at) const {
  return (*this)[at] == ":" && (*this)[at + 1] == ":" && !tokens_[at + 1].followsBlank;
}

bool BracketedCode::isMemberAccess(size_t word) const {
  const size_t start = startOfName(word);
  return (*this)[start - 1] == "." || ((*this)[start - 1] == ">" && (*this)[start - 2] == "-");
}

size_t BracketedCode::afterAngles(size_t open) const {
  int depth = 0;
  size_t at = open;
  for (size_t steps = 0; steps < kLongestTemplateArguments; ++steps, at = after(at)) {
    const std::string_view text = (*this)[at];
    if (at >= size() || partner(at) < at || text == ";") break;
    if (text == "<" && (at == open || isWord(at - 1))) ++depth;
    if ((text == ">" || text == ">>") && (*this)[at - 1] != "-")
      depth -= static_cast<int>(text.size());
    if (depth <= 0) return at + 1;
  }
  return open + 1;
}

size_t BracketedCode::openingAngle(size_t close) const {
  int depth = 0;
  size_t at = close;
  for (size_t steps = 0; steps < kLongestTemplateArguments; ++steps, at = partner(at) - 1) {
    const std::string_view text = (*this)[at];
    if (at >= size() || partner(at) > at || text == ";") break;
    if (text == ">" || text == ">>") depth += static_cast<int>(text.size());
    if (text == "<" && isWord(at - 1) && --depth == 0) return at;
  }
  return kNoToken;
}

size_t BracketedCode::afterWord(size_t word) const {
  const size_t end = (*this)[word + 1] == "<" ? afterAngles(word + 1) : word + 1;
  return end == word + 2 ? word + 1 : end;
}

size_t BracketedCode::find(TokenRange range, std::string_view choices) const {
  size_t at = range.begin;
  while (at < range.end && !isOneOf(at, choices)) at = after(at);
  return std::min(at, range.end);
}

size_t BracketedCode::endOfItem(TokenRange range) const {
  size_t at = range.begin;
  while (at < range.end && (*this)[at] != "," && (*this)[at] != ";")
    at = isWord(at) ? afterWord(at) : after(at);
  return std::min(at, range.end);
}

std::vector<TokenRange> BracketedCode::items(TokenRange list) const {
  constexpr size_t kMostItems = 256;
  std::vector<TokenRange> found;
  for (size_t at = list.begin; at < list.end && found.size() < kMostItems;
       at = found.back().end + 1)
    found.push_back({at, endOfItem({at, list.end})});
  return found;
}

size_t BracketedCode::qualifier(size_t word) const {
  if (!isScopeOperator(word - 2)) return kNoToken;
  const size_t before = isOneOf(word - 3, "> >>") ? openingAngle(word - 3) - 1 : word - 3;
  return isIdentifier(before) ? before : kNoToken;
}

size_t BracketedCode::lastWordOfName(size_t start) const {
  size_t word = isScopeOperator(start) ? start + 2 : start;
  while (isIdentifier(word)) {
    const size_t next = afterWord(word);
    if (!isScopeOperator(next) || !isIdentifier(next + 2)) break;
    word = next + 2;
  }
  return word;
}

size_t BracketedCode::startOfName(size_t word) const {
  while (qualifier(word) != kNoToken) word = qualifier(word);
  return isScopeOperator(word - 2) ? word - 2 : word;
}

}  // namespace kflags
