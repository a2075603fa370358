#include "kflags/toolchain/module_unit.h"

#include "kflags/support/encoding.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// Skips spaces, comments, and the directives that bring in no code.
void skipToCode(std::string_view& text) {
  for (;;) {
    while (!text.empty() && isSpace(text[0])) text.remove_prefix(1);
    if (text.starts_with("/*")) {
      const size_t end = text.find("*/", 2);
      text.remove_prefix(end == std::string_view::npos ? text.size() : end + 2);
    } else if (text.starts_with("//") ||
               (text.starts_with('#') && !trim(text.substr(1)).starts_with("include"))) {
      while (trim(takeLine(text)).ends_with('\\')) {
      }
    } else {
      return;
    }
  }
}

bool takeKeyword(std::string_view& text, std::string_view word) {
  skipToCode(text);
  if (!text.starts_with(word) || (text.size() > word.size() && isWordChar(text[word.size()])))
    return false;
  text.remove_prefix(word.size());
  return true;
}

}  // namespace

bool isModuleUnit(std::string_view text) {
  text = withoutByteOrderMark(text);
  takeKeyword(text, "export");
  if (!takeKeyword(text, "module")) return false;
  skipToCode(text);
  return !text.empty() && (text[0] == ';' || isWordChar(text[0]));
}

bool isModuleFile(const std::string& path) {
  constexpr size_t kLongestOpening = 1 << 16;
  return statusOf(path).isFile() && isModuleUnit(tryReadFile(path, kLongestOpening).value_or(""));
}

}  // namespace kflags
