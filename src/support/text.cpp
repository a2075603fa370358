// Small operations on UTF-8 strings.
#include "kflags/support/text.h"

#include <utf8.h>

namespace kflags {

bool isUtf8(std::string_view text) {
  return utf8::is_valid(std::ranges::find_if_not(text, isAscii), text.end());
}

bool isUtf16(std::string_view text) {
  return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
         contains(text.substr(0, 2), '\0');
}

std::string_view withoutByteOrderMark(std::string_view utf8) {
  return utf8.substr(utf8.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

size_t characterCount(std::string_view utf8) {
  return utf8.size() - std::count_if(utf8.begin(), utf8.end(), continuesCharacter);
}

bool isOneOf(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (size_t start = 0; (start = list.find(word, start)) != std::string_view::npos; ++start) {
    const size_t end = start + word.size();
    if ((start == 0 || list[start - 1] == ' ') && (end == list.size() || list[end] == ' '))
      return !has(word, " ");
  }
  return false;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    if (contains(special, c)) out += '\\';
    out += c;
  }
  return out;
}

std::string hexOf(std::string_view bytes) {
  std::string digits;
  for (const char byte : bytes) digits += strf("{:02x}", static_cast<unsigned char>(byte));
  return digits;
}

std::string counted(size_t count, std::string_view noun, std::string_view suffix) {
  return strf("{} {}{}", count, noun, count == 1 ? "" : suffix);
}

std::string escapedMarkup(std::string_view text) {
  std::string out;
  for (const char c : oneLine(text))
    out += contains(std::string_view("<>&\"'"), c) ? strf("&#{};", int{c}) : std::string(1, c);
  return out;
}

bool startsWithAny(std::string_view word, std::string_view starts) {
  for (size_t end = 0; !starts.empty(); starts.remove_prefix(std::min(end + 1, starts.size()))) {
    end = std::min(starts.find(' '), starts.size());
    if (word.starts_with(starts.substr(0, end))) return true;
  }
  return false;
}

}  // namespace kflags
