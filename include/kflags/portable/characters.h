// Characters, and the few operations on text that the other portable headers need.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace kflags {

using Strings = std::vector<std::string>;

inline std::string_view asPiece(std::string_view text) { return text; }
inline std::string_view asPiece(const char& c) { return {&c, 1}; }

inline void appendPieces(std::string& out, std::initializer_list<std::string_view> pieces) {
  size_t size = out.size();
  for (const std::string_view piece : pieces) size += piece.size();
  if (size > out.capacity()) out.reserve(size > 2 * out.size() ? size : 2 * out.size());
  for (const std::string_view piece : pieces) out.append(piece.data(), piece.size());
}

// Appends each text or character to `out`, which grows once for them all. None may be part of
// `out`.
template <typename... Pieces>
void append(std::string& out, const Pieces&... pieces) {
  appendPieces(out, {asPiece(pieces)...});
}

template <typename... Pieces>
std::string joined(const Pieces&... pieces) {
  std::string out;
  appendPieces(out, {asPiece(pieces)...});
  return out;
}

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool isLower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool isWordChar(char c) { return isDigit(c) || isUpper(c) || isLower(c) || c == '_'; }
constexpr bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool isAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool isControl(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }
constexpr char toLower(char c) { return isUpper(c) ? static_cast<char>(c + 'a' - 'A') : c; }
constexpr char toUpper(char c) { return isLower(c) ? static_cast<char>(c + 'A' - 'a') : c; }

inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool startsWith(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

inline bool isIdentifier(std::string_view text) {
  return !text.empty() && !isDigit(text[0]) && std::all_of(text.begin(), text.end(), isWordChar);
}

// Every other character becomes an underscore.
inline std::string withWordChars(std::string text) {
  for (char& c : text) c = isWordChar(c) ? c : '_';
  return text;
}

// For a symbol. Distinct names of switches give distinct ones.
inline std::string symbolPart(std::string_view name) {
  std::string out;
  for (const char c : name) out += c == '.' ? "_dot_" : c == '-' ? "_dash_" : asPiece(c);
  return out;
}

// Each run of letters, digits and underscores, also within quotes.
inline Strings wordsIn(std::string_view text) {
  Strings words;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!isWordChar(text[i])) continue;
    if (i == 0 || !isWordChar(text[i - 1])) words.emplace_back();
    words.back() += text[i];
  }
  return words;
}

inline std::string lowered(std::string_view text) {
  std::string out(text);
  std::transform(out.begin(), out.end(), out.begin(), toLower);
  return out;
}

// BLOCK_X and block_x give BlockX.
inline std::string camelCase(std::string_view name) {
  const bool shouting = std::none_of(name.begin(), name.end(), isLower);
  std::string out;
  bool startsWord = true;
  for (const char c : name) {
    const bool separator = c == '_' || !isWordChar(c);
    if (!separator) out += startsWord ? toUpper(c) : shouting ? toLower(c) : c;
    startsWord = separator;
  }
  return out;
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string join(const Strings& parts, std::string_view separator) {
  std::string out;
  for (size_t i = 0; i < parts.size(); ++i) append(out, i > 0 ? separator : "", parts[i]);
  return out;
}

inline std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    append(out, text.substr(0, at), to);
    text.remove_prefix(at + from.size());
  }
  return out += text;
}

// Replaces control characters with spaces, so that the text fits one line of a comment or table.
inline std::string oneLine(std::string_view text) {
  std::string out(text);
  std::replace_if(out.begin(), out.end(), isControl, ' ');
  return out;
}

// Appends `c` as a three-digit octal escape of C.
inline void appendOctal(std::string& out, char c) {
  const auto byte = static_cast<unsigned char>(c);
  out += '\\';
  for (const int shift : {6, 3, 0}) out += static_cast<char>('0' + ((byte >> shift) & 7));
}

// The last `count` hexadecimal digits of the number.
inline std::string hexDigits(unsigned long long number, int count) {
  std::string out;
  while (count-- > 0) out += "0123456789abcdef"[(number >> (4 * count)) & 15];
  return out;
}

}  // namespace kflags
