#include "kflags/scan/lexer.h"

#include <array>

namespace kflags {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

constexpr auto kIsWordChar = [] {
  std::array<bool, 256> table = {};
  for (size_t c = 0; c < table.size(); ++c) table[c] = isWordChar(static_cast<char>(c));
  return table;
}();

// Whether `test` holds for the offset of some `part` of the text.
bool holdsAtAny(std::string_view text, std::string_view part, const auto& test) {
  for (size_t at = text.find(part); at != kNowhere; at = text.find(part, at + 1)) {
    if (test(at)) return true;
  }
  return false;
}

}  // namespace

Lexer::Lexer(std::string_view text)
    : text_(text), position_(text.size() - withoutByteOrderMark(text).size()) {}

size_t Lexer::afterContinuations(size_t offset) const {
  while (at(offset) == '\\') {
    size_t end = offset + 1;
    while (isSpace(at(end)) && !endsLineAt(end)) ++end;
    if (end >= text_.size() || !endsLineAt(end)) break;
    offset = end + (text_.substr(end, 2) == "\r\n" ? 2 : 1);
  }
  return offset;
}

// Moves past the characters if they come next, whatever continuations lie between them.
bool Lexer::take(std::string_view characters) {
  size_t end = position_;
  for (const char c : characters) {
    end = afterContinuations(end);
    if (at(end++) != c) return false;
  }
  position_ = end;
  return true;
}

// Returns whether there was more to skip than line continuations.
bool Lexer::skipBlanks() {
  for (bool hasSkipped = false;; hasSkipped = true) {
    while (at(position_) == ' ') {
      ++position_;
      hasSkipped = true;
    }
    position_ = afterContinuations(position_);
    const char c = at(position_);
    if ((isSpace(c) || c == '\0') && !endsLineAt(position_)) {
      ++position_;
    } else if (c == '/' && take("/*")) {
      skipBlockComment();
    } else if (c == '/' && take("//")) {
      skipLineComment();
    } else {
      return hasSkipped;
    }
  }
}

void Lexer::skipBlockComment() {
  while ((position_ = text_.find('*', position_)) != kNowhere) {
    if (take("*/")) return;
    ++position_;
  }
  position_ = text_.size();
}

void Lexer::skipLineComment() {
  const size_t start = position_;
  const std::string_view rest = text_.substr(start, text_.find('\n', start) - start);
  position_ += std::min({rest.find('\\'), rest.find('\r'), rest.size()});
  for (; !endsLineAt(position_); ++position_) {
    if (text_[position_] != '\\' || afterContinuations(position_) == position_) continue;
    // With a blank after the backslash, cl.exe does not continue the comment.
    if (!endsLineAt(position_ + 1)) raise(Doubt::kAlways);
    position_ = afterContinuations(position_) - 1;
  }
  // C89 reads `a //* b */ c` as a division.
  if (at(start) == '*' && has(text_.substr(start, position_ - start), "*/"))
    raise(Doubt::kBeforeCxx11);
}

Token Lexer::since(size_t start, Token::Kind kind) const {
  return {text_.substr(start, position_ - start), kind};
}

Token Lexer::next() {
  const bool followsBlank = skipBlanks();
  const auto offset = static_cast<uint32_t>(position_);
  Token found = position_ < text_.size() ? token() : Token();
  found.offset = offset;
  found.followsBlank = followsBlank;
  return found;
}

Token Lexer::token() {
  const size_t start = position_;
  const char c = text_[start];
  if (isDigit(c)) return number();
  if (isWordChar(c)) return word();
  if (c == '"' || c == '\'') return quoted(start);
  constexpr Token::Kind kPunctuation = Token::Kind::kPunctuation;
  if (c == '%' && take("%:"))
    return {.text = take("%:") ? "##" : "#", .kind = kPunctuation, .isDigraph = true};
  if (const char second = at(following(start)); second == c || second == '=') {
    for (const std::string_view pair :
         {"##", "&&", "||", "<<", ">>", "<=", ">=", "==", "!=", "++", "--"}) {
      if (pair[0] == c && take(pair)) return {pair, kPunctuation};
    }
  }
  position_ += c == '\r' && at(start + 1) == '\n' ? 2 : 1;
  return since(start, endsLineAt(start) ? Token::Kind::kEndOfLine : kPunctuation);
}

std::string_view Lexer::wordCharacters() {
  const size_t start = position_;
  position_ = std::find_if_not(text_.begin() + start, text_.end(),
                               [](char c) { return kIsWordChar[static_cast<unsigned char>(c)]; }) -
              text_.begin();
  const std::string_view plain = text_.substr(start, position_ - start);
  if (at(position_) != '\\' || !isWordChar(at(afterContinuations(position_)))) return plain;
  std::string& whole = joined_.emplace_back(plain);
  while (isWordChar(at(afterContinuations(position_)))) {
    position_ = afterContinuations(position_);
    whole += text_[position_++];
  }
  return whole;
}

Token Lexer::word() {
  const size_t start = position_;
  const Token token{wordCharacters(), Token::Kind::kWord};
  if (token.text.back() != 'R' || at(afterContinuations(position_)) != '"' ||
      !(token.is("R") || token.is("LR") || token.is("uR") || token.is("UR") || token.is("u8R"))) {
    return token;
  }
  // To a compiler, the R may be the end of a longer name or of a number.
  const char before = start > 0 ? text_[start - 1] : ' ';
  const bool mayContinue = !isAscii(before) || has("$.\"'", {&before, 1});
  raise(mayContinue ? Doubt::kAlways : Doubt::kBeforeCxx11);
  position_ = afterContinuations(position_);
  return rawString(start);
}

// A quote that is never closed ends with its line, as in `#error don't`.
Token Lexer::quoted(size_t start) {
  const char quote = text_[position_];
  std::string* whole = nullptr;
  for (bool escaped = false;;) {
    const size_t next = following(position_);
    if (whole == nullptr && next != position_ + 1)
      whole = &joined_.emplace_back(text_.substr(start, position_ + 1 - start));
    position_ = next;
    if (endsLineAt(position_)) break;
    if (whole != nullptr) *whole += text_[position_];
    if (text_[position_] == quote && !escaped) {
      ++position_;
      break;
    }
    escaped = !escaped && text_[position_] == '\\';
  }
  return whole != nullptr ? Token{*whole, Token::Kind::kString}
                          : since(start, Token::Kind::kString);
}

Token Lexer::rawString(size_t start) {
  constexpr size_t kLongestDelimiter = 16;
  const std::string_view head = text_.substr(position_ + 1, kLongestDelimiter + 1);
  const size_t open = head.find_first_of("() \\\t\r\n");
  const size_t end = open == kNowhere || head[open] != '('
                         ? kNowhere
                         : text_.find(strf("){}\"", head.substr(0, open)), position_);
  if (end == kNowhere) {
    raise(Doubt::kAlways);
    return quoted(start);
  }
  position_ = end + open + 2;
  return since(start, Token::Kind::kString);
}

// Stops at a dot, which only yields more tokens; but a digit separator opens no quote.
Token Lexer::number() {
  const size_t start = position_;
  const std::string_view digits = wordCharacters();
  const size_t end = position_;
  while (at(afterContinuations(position_)) == '\'' &&
         isWordChar(at(following(afterContinuations(position_))))) {
    position_ = following(afterContinuations(position_));
    wordCharacters();
  }
  // To a preprocessor, `0xe+1` is one number.
  const bool hasSign =
      position_ == end && toLower(digits.back()) == 'e' && (take("+") || take("-"));
  if (position_ == end) return {digits, Token::Kind::kNumber};
  // Read as a quote, the separator changes what a later quote or slash on the line means.
  if (!hasSign && !endsLineAt(text_.find_first_of("/\"\r\n", position_)))
    raise(Doubt::kBeforeCxx14);
  return since(start, Token::Kind::kNumber);
}

// In a message, clang sees no comment, and so reads the next lines as code.
void Lexer::startDirective(const Token& name) {
  if (!name.is("warning") && !name.is("error") && !name.is("pragma")) return;
  const std::string_view rest = text_.substr(name.offset);
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  const size_t opener = line.rfind("/*");
  const bool isMessage = !name.is("pragma") || has(line, " mark ");
  if (isMessage && opener != kNowhere && !has(line.substr(opener + 2), "*/")) raise(Doubt::kAlways);
}

Token Lexer::nextHeaderName() {
  Token found = next();
  const char opener = at(found.offset);
  if (opener != '<' && opener != '"') return found;
  const char closer = opener == '<' ? '>' : '"';
  std::string name(1, opener);
  size_t end = following(found.offset);
  for (; !endsLineAt(end) && text_[end] != closer; end = following(end)) name += text_[end];
  if (endsLineAt(end)) return found;
  position_ = end + 1;
  found.kind = Token::Kind::kHeaderName;
  found.text = joined_.emplace_back(name + closer);
  return found;
}

Doubt Lexer::doubt() const {
  // Only these trigraphs stand for a character that matters here.
  const bool hasTrigraph = holdsAtAny(text_, "??", [&](size_t offset) {
    return at(offset + 2) == '/' || at(offset + 2) == '=' || at(offset + 2) == '\'';
  });
  // In Shift JIS or GBK, the second byte of a character can look like a backslash.
  const bool hasFalseBackslash =
      holdsAtAny(text_, "\\",
                 [&](size_t offset) { return offset > 0 && !isAscii(text_[offset - 1]); }) &&
      !isUtf8(text_);
  // Compilers disagree on a CR among other line ends.
  const bool mixesLineEnds =
      holdsAtAny(text_, "\r", [&](size_t offset) { return at(offset + 1) != '\n'; }) &&
      has(text_, "\n");
  return hasTrigraph || hasFalseBackslash || mixesLineEnds ? Doubt::kAlways : doubt_;
}

std::string withLineFeeds(std::string text) {
  for (size_t at = 0; (at = text.find('\r', at)) != kNowhere; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

}  // namespace kflags
