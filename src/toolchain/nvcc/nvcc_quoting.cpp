#include "nvcc_quoting.h"

#include "kflags/support/diagnostics.h"
#include "kflags/support/platform.h"

namespace kflags {
namespace {

std::string protectedFromSplitting(std::string_view value) { return backslashed(value, "\\\","); }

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
  return kWindows ? plainOnWindows(arg) : protectedFromSplitting(backslashed(arg, "\\$`"));
}

std::string nvccCarrying(std::string_view carrier, const std::string& word) {
  return strf("{}={}", carrier,
              protectedFromSplitting(kWindows ? windowsQuote(word) : shellQuote(word)));
}

const std::string& plainOnWindows(const std::string& arg) {
  if (!kWindows || arg.find_first_of("\\\",%^&|<>") == std::string::npos) return arg;
  throw Error(strf("on Windows, nvcc cannot take {} safely", arg),
              "keep such values in the generated header, and write paths with forward slashes");
}

Strings nvccListItems(std::string_view value) {
  Strings items(1);
  bool quoted = false;
  for (size_t i = 0; i < value.size(); ++i) {
    if (value[i] == ',' && !quoted) {
      items.emplace_back();
      continue;
    }
    if (value[i] == '"') quoted = !quoted;
    items.back() += value[value[i] == '\\' && i + 1 < value.size() ? ++i : i];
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
