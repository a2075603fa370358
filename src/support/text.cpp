#include "kflags/support/text.h"

#include <numeric>
#include <utility>

namespace kflags {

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

std::string counted(size_t count, std::string_view noun, std::string_view suffix) {
  return strf("{} {}{}", count, noun, count == 1 ? "" : suffix);
}

std::string shellQuote(std::string_view word) {
  const auto plain = [](char c) { return isWordChar(c) || has("-+=:,./@%", {&c, 1}); };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return strf("'{}'", replaceAll(word, "'", "'\\''"));
}

std::string shellJoin(const Strings& words) {
  std::string out;
  for (const std::string& word : words) append(out, out.empty() ? "" : " ", shellQuote(word));
  return out;
}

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

std::string windowsJoin(const Strings& words) {
  std::string out;
  for (const std::string& word : words) append(out, out.empty() ? "" : " ", windowsQuote(word));
  return out;
}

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

std::string escapedMarkup(std::string_view text) {
  std::string out;
  for (const char c : oneLine(text))
    out += contains(std::string_view("<>&\"'"), c) ? strf("&#{};", int{c}) : std::string(1, c);
  return out;
}

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  const auto same = [&](size_t i, size_t j) { return toLower(a[i - 1]) == toLower(b[j - 1]); };
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j);
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string didYouMean(std::string_view name, const Strings& candidates, std::string otherwise) {
  constexpr size_t kLongestName = 200;  // The distance takes quadratic time.
  size_t steps = 1'000'000;             // One run may ask this for each of its errors.
  const std::string* nearest = nullptr;
  size_t best = std::max<size_t>(1, (name.size() + 1) / 3) + 1;
  for (const std::string& candidate : candidates) {
    const auto [shorter, longer] = std::minmax({name.size(), candidate.size()});
    if (longer > kLongestName || longer - shorter >= best) continue;
    if (shorter * longer > steps) break;
    steps -= shorter * longer;
    const size_t distance = editDistance(name, candidate);
    if (distance < best && distance < longer) {
      best = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? strf("did you mean '{}'?", *nearest) : std::move(otherwise);
}

std::string didYouMeanOrList(std::string_view name, const Strings& candidates) {
  constexpr size_t kLongestList = 40;
  const bool list = !candidates.empty() && candidates.size() <= kLongestList;
  return didYouMean(name, candidates, list ? "expected one of: " + join(candidates, ", ") : "");
}

}  // namespace kflags
