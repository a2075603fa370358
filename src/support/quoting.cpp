// Quotes and splits command lines, for POSIX shells and for Windows.
#include <utility>

#include "kflags/support/text.h"

namespace kflags {
namespace {

std::string joinQuoted(const Strings& words, std::string (*quote)(std::string_view)) {
  std::string out;
  for (const std::string& word : words) append(out, out.empty() ? "" : " ", quote(word));
  return out;
}

}  // namespace

std::string shellQuote(std::string_view word) {
  const auto plain = [](char c) { return isWordChar(c) || has("-+=:,./@%", {&c, 1}); };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return strf("'{}'", replaceAll(word, "'", "'\\''"));
}

std::string shellJoin(const Strings& words) { return joinQuoted(words, shellQuote); }

Strings shellSplit(std::string_view line) {
  Strings words;
  bool inWord = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && isSpace(c)) {
      inWord = false;
      continue;
    }
    if (!inWord) words.emplace_back();
    inWord = true;
    if (c == '\\' && i + 1 < line.size() &&
        (quote == 0 || (quote == '"' && has("\"\\$`", line.substr(i + 1, 1))))) {
      words.back() += line[++i];
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string windowsQuote(std::string_view word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string_view::npos)
    return std::string(word);
  std::string out = "\"";
  size_t backslashes = 0;  // They are special only before a quote.
  for (const char c : word) {
    if (c == '"') out.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    out += c;
  }
  return out.append(backslashes, '\\') += '"';
}

std::string windowsJoin(const Strings& words) { return joinQuoted(words, windowsQuote); }

Strings windowsSplit(std::string_view line) {
  Strings words;
  bool inWord = false;
  bool quoted = false;
  size_t backslashes = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const size_t before = std::exchange(backslashes, c == '\\' ? backslashes + 1 : 0);
    if (!quoted && isSpace(c)) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    std::string& word = words.back();
    if (c == '"') word.resize(word.size() - (before + 1) / 2);
    if (c != '"' || before % 2 == 1) {
      word += c;
    } else if (quoted && line.substr(i + 1).starts_with('"')) {
      word += line[++i];
    } else {
      quoted = !quoted;
    }
  }
  return words;
}

}  // namespace kflags
