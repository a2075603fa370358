#include "kflags/scan/lexer.h"

namespace kflags {

size_t Lexer::afterContinuations(size_t offset) const {
  while (at(offset) == '\\') {
    size_t end = offset + 1;
    while (at(end) == ' ' || at(end) == '\t' || at(end) == '\r') ++end;
    if (at(end) != '\n') break;
    offset = end + 1;
  }
  return offset;
}

void Lexer::skipBlanks() {
  while (true) {
    position_ = afterContinuations(position_);
    const char c = at(position_);
    if (isSpace(c) && c != '\n') {
      ++position_;
    } else if (c == '/' && at(position_ + 1) == '*') {
      position_ = std::min(text_.find("*/", position_ + 2), text_.size() - 2) + 2;
    } else if (c == '/' && at(position_ + 1) == '/') {
      while (position_ < text_.size() && text_[position_] != '\n') {
        position_ = afterContinuations(position_ + 1);
      }
    } else {
      return;
    }
  }
}

Token Lexer::since(size_t start, Token::Kind kind) const {
  return {kind, text_.substr(start, position_ - start), start};
}

Token Lexer::next() {
  if (position_ == 0 && text_.starts_with("\xef\xbb\xbf")) position_ = 3;
  skipBlanks();
  if (position_ >= text_.size()) return {Token::Kind::kEnd, {}, text_.size()};
  const size_t start = position_;
  const char c = text_[start];
  if (isDigit(c)) return number();
  if (isWordChar(c)) return word();
  if (c == '"' || c == '\'') return quoted(start);
  if (c == '%' && at(start + 1) == ':') {  // The digraphs of # and ##.
    const bool twice = text_.substr(start + 2, 2) == "%:";
    position_ += twice ? 4 : 2;
    return {Token::Kind::kPunctuation, twice ? "##" : "#", start};
  }
  position_ += c == '#' && at(start + 1) == '#' ? 2 : 1;
  return since(start, c == '\n' ? Token::Kind::kEndOfLine : Token::Kind::kPunctuation);
}

Token Lexer::word() {
  const size_t start = position_;
  while (isWordChar(at(position_))) ++position_;
  Token token = since(start, Token::Kind::kWord);
  if (at(position_) == '"' &&
      (token.is("R") || token.is("LR") || token.is("uR") || token.is("UR") || token.is("u8R"))) {
    return rawString(start);
  }
  if (!isWordChar(at(afterContinuations(position_)))) return token;
  std::string& whole = joined_.emplace_back(token.text);
  while (isWordChar(at(afterContinuations(position_)))) {
    position_ = afterContinuations(position_);
    whole += text_[position_++];
  }
  token.text = whole;
  return token;
}

// A quote that is never closed ends with its line, as in `#error don't`.
Token Lexer::quoted(size_t start) {
  const char quote = text_[position_];
  for (bool escaped = false;;) {
    position_ = afterContinuations(position_ + 1);
    if (position_ >= text_.size() || text_[position_] == '\n') break;
    if (text_[position_] == quote && !escaped) {
      ++position_;
      break;
    }
    escaped = !escaped && text_[position_] == '\\';
  }
  return since(start, Token::Kind::kString);
}

Token Lexer::rawString(size_t start) {
  constexpr size_t kLongestDelimiter = 16;
  const std::string_view head = text_.substr(position_ + 1, kLongestDelimiter + 1);
  const size_t open = head.find('(');
  const std::string closer = strf("){}\"", head.substr(0, open));
  const size_t end = open == std::string_view::npos ? open : text_.find(closer, position_);
  if (end == std::string_view::npos) return quoted(start);
  position_ = end + closer.size();
  return since(start, Token::Kind::kString);
}

// Stops at a dot or a sign, which only yields more tokens; but a digit separator opens no quote.
Token Lexer::number() {
  const size_t start = position_;
  while (isWordChar(at(position_)) || (at(position_) == '\'' && isWordChar(at(position_ + 1)))) {
    ++position_;
  }
  return since(start, Token::Kind::kNumber);
}

std::string_view Lexer::headerName() {
  skipBlanks();
  const char opener = at(position_);
  if (opener != '<' && opener != '"') return {};
  const size_t end = text_.find_first_of(opener == '<' ? ">\n" : "\"\n", position_ + 1);
  if (at(end) == '\n' || end == std::string_view::npos) return {};
  const std::string_view name = text_.substr(position_ + 1, end - position_ - 1);
  position_ = end + 1;
  return name;
}

}  // namespace kflags
