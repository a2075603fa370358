// Formatting, and small operations on strings.
#pragma once

#include <fmt/core.h>

#include "kflags/portable/characters.h"

namespace kflags {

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

constexpr bool continuesCharacter(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

bool isUtf8(std::string_view text);
bool isUtf16(std::string_view text);  // By its byte order mark, or a NUL in its first character.
std::string_view withoutByteOrderMark(std::string_view utf8);
size_t characterCount(std::string_view utf8);
std::vector<std::string_view> split(std::string_view text, char separator);
// Whether `word` is in the space-separated `list`.
bool isOneOf(std::string_view word, std::string_view list);
// Whether `word` starts with one of the space-separated prefixes in `starts`.
bool startsWithAny(std::string_view word, std::string_view starts);

// Removes the first line from `text` and returns it without its newline.
std::string_view takeLine(std::string_view& text);

// Puts a backslash before each character that is in `special`.
std::string backslashed(std::string_view text, std::string_view special);

std::string hexOf(std::string_view bytes);  // Two lower-case digits for each byte.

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
