// Formatting, and small operations on strings.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace kflags {

using Strings = std::vector<std::string>;

// fmt's implementation is compiled once, behind this function.
std::string vstrf(fmt::string_view format, fmt::format_args args);

template <typename... T>
std::string strf(fmt::format_string<T...> format, T&&... args) {
#if FMT_VERSION >= 100000
  return vstrf(format.get(), fmt::make_format_args(args...));
#else
  return vstrf(format, fmt::make_format_args(args...));
#endif
}

inline std::string_view asPiece(std::string_view text) { return text; }
inline std::string_view asPiece(const char& c) { return {&c, 1}; }

// Appends each text or character to `out`, which grows once for them all. None may be part of
// `out`.
template <typename... T>
void append(std::string& out, const T&... pieces) {
  const size_t size = out.size();
  out.resize((size + ... + asPiece(pieces).size()));
  char* end = out.data() + size;
  ((end = std::copy_n(asPiece(pieces).data(), asPiece(pieces).size(), end)), ...);
}

template <typename T>
void extend(std::vector<T>& list, std::vector<T> more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()),
              std::make_move_iterator(more.end()));
}

template <typename Range, typename T>
bool contains(const Range& range, const T& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <typename T>
void addOnce(std::vector<T>& list, const T& value) {
  if (!contains(list, value)) list.push_back(value);
}

template <typename T>
void sortUnique(std::vector<T>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool isLower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool isWordChar(char c) { return isDigit(c) || isUpper(c) || isLower(c) || c == '_'; }
constexpr bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool isAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool isControl(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }
constexpr bool continuesCharacter(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }
constexpr char toLower(char c) { return isUpper(c) ? static_cast<char>(c + 'a' - 'A') : c; }
constexpr char toUpper(char c) { return isLower(c) ? static_cast<char>(c + 'A' - 'a') : c; }

inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool isIdentifier(std::string_view text);
std::string withWordChars(std::string text);  // Every other character becomes an underscore.
bool isUtf8(std::string_view text);
bool isUtf16(std::string_view text);  // By its byte order mark, or a NUL in its first character.
std::string_view withoutByteOrderMark(std::string_view utf8);
size_t characterCount(std::string_view utf8);
std::string lowered(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

// Removes the first line from `text` and returns it without its newline.
std::string_view takeLine(std::string_view& text);

// Puts a backslash before each character that is in `special`.
std::string backslashed(std::string_view text, std::string_view special);

// Appends `c` as a three-digit octal escape of C.
void appendOctal(std::string& out, char c);

// Replaces control characters with spaces, so that the text fits one line of a comment or table.
std::string oneLine(std::string_view text);

// "1 file", "2 files"; "2 switches" with the suffix "es".
std::string counted(size_t count, std::string_view noun, std::string_view suffix = "s");

// POSIX shell quoting, applied only where it is needed, and its inverse.
std::string shellQuote(std::string_view word);
std::string shellJoin(const Strings& words);
Strings shellSplit(std::string_view line);

// Likewise for the command line of a Windows program, as its C library splits it.
std::string windowsQuote(std::string_view word);
std::string windowsJoin(const Strings& words);
Strings windowsSplit(std::string_view line);

// For HTML and XML, in text and in quoted attributes.
std::string escapedMarkup(std::string_view text);

// The number of single-character edits between two names, ignoring letter case.
size_t editDistance(std::string_view a, std::string_view b);

// "did you mean 'X'?" for the nearest candidate, or else `otherwise`.
std::string didYouMean(std::string_view name, const Strings& candidates,
                       std::string otherwise = {});

// Like didYouMean, but lists the candidates when none is near.
std::string didYouMeanOrList(std::string_view name, const Strings& candidates);

}  // namespace kflags
