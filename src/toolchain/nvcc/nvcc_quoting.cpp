// Quotes words for nvcc and nvcc.exe, and predicts how each will split and unquote them.
#include "nvcc_quoting.h"

#include "kflags/support/diagnostics.h"
#include "kflags/support/encoding.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

std::string protectedFromSplitting(std::string_view value) { return backslashed(value, "\\\","); }

// nvcc.exe quotes a definition for cl.exe, but does not double the backslashes before a quote.
std::string withBackslashesForCl(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t next = text.find_first_not_of('\\', i);
    const bool doubles = text[i] == '\\' && (next == std::string_view::npos || text[next] == '"');
    out.append(doubles ? 2 : 1, text[i]);
  }
  return out;
}

// Whether nvcc takes the character at `at` for a quote.
bool isBareQuote(std::string_view text, size_t at) {
  return text[at] == '"' && (at == 0 || text[at - 1] != '\\');
}

std::string wordThroughNvccExe(const std::string& word) {
  if (word.find_first_of(" \t,\"") == std::string::npos) return word;
  if (word.ends_with('\\') || has(word, "\\\"")) {
    throw Error(strf("nvcc.exe cannot pass on {}, as it would misread a backslash", word),
                "write paths with forward slashes, and make such a value a switch");
  }
  return strf("\"{}\"", backslashed(word, "\""));
}

}  // namespace

std::string nvccPath(const std::string& path) {
  for (const char c : path) {
    if (!isControl(c) && !has(kWindows ? "%\"" : "$`\"\\", {&c, 1})) continue;
    throw Error(strf("nvcc cannot take the path {} safely: its shell would interpret the {}", path,
                     isControl(c) ? "control character" : std::string(1, c)),
                "rename the file or folder");
  }
  return path.starts_with('-') ? "./" + path : path;
}

std::string nvccListedPath(const std::string& path) {
  return has(nvccPath(path), ",") ? '"' + path + '"' : path;
}

std::string nvccDefinition(const std::string& arg) {
  return protectedFromSplitting(kWindows ? withBackslashesForCl(arg) : backslashed(arg, "\\$`"));
}

std::string nvccCarrying(std::string_view carrier, const std::string& word) {
  return strf("{}={}", carrier,
              kWindows ? wordThroughNvccExe(word) : protectedFromSplitting(shellQuote(word)));
}

bool nvccKeepsPath(std::string_view path) {
  if (!kWindows) return true;
  const std::string bytes = encoded(slashedPath(path), Encoding::kSystem);
  return bytes.find_first_of("'$\\") == std::string::npos;
}

// When nvcc.exe reads the file, it removes every quote that has no backslash, and leaves all else.
// So nothing can keep a space in a word for cl.exe, or a comma in a path.
std::string nvccExeOptionsFile(const Strings& args) {
  std::string text;
  for (const std::string& given : args) {
    const bool isDefinition = given.starts_with("-D");
    const std::string arg =
        isDefinition && !has(given, "\\") && !has(given, ",") ? backslashed(given, "\"") : given;
    const char* quote = arg.ends_with('\\') ? "" : "\"";
    bool fits = *quote != 0 || !has(arg, " ");
    for (size_t i = 0; i < arg.size(); ++i) fits = fits && !isBareQuote(arg, i);
    if (!fits) {
      throw Error(strf("nvcc.exe cannot read {} from an options file", given),
                  "name folders in include_dirs, by a path with no comma or apostrophe; or pass "
                  "this as an argument, as `kflags build` and `kflags flags nvcc` do");
    }
    append(text, quote, arg, quote, '\n');
  }
  return encoded(text, Encoding::kSystem);
}

Strings nvccExeFileWords(std::string_view text) {
  Strings words(1);
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (isBareQuote(text, i)) {
      quoted = !quoted;
    } else if (quoted || !isSpace(text[i])) {
      words.back() += text[i];
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

Strings nvccListItems(std::string_view value, Backslashes backslashes) {
  Strings items(1);
  bool quoted = false;
  for (size_t i = 0; i < value.size(); ++i) {
    if (value[i] == ',' && !quoted) {
      items.emplace_back();
      continue;
    }
    const bool drops = backslashes == Backslashes::kDropped;
    if (drops ? value[i] == '"' : isBareQuote(value, i)) quoted = !quoted;
    items.back() += value[drops && value[i] == '\\' && i + 1 < value.size() ? ++i : i];
  }
  return items;
}

std::optional<std::string> afterNvccShell(std::string_view definition) {
  std::string out;
  for (size_t i = 0; i < definition.size(); ++i) {
    const char c = definition[i];
    const char next = i + 1 < definition.size() ? definition[i + 1] : ' ';
    if (c == '`' || (c == '$' && (isWordChar(next) || has("({@*#?$!-", {&next, 1}))))
      return std::nullopt;
    out += c == '\\' && has("\\$`", {&next, 1}) ? definition[++i] : c;
  }
  return out;
}

}  // namespace kflags
