#include "tool_errors.h"

#include <charconv>

#include "kflags/support/colors.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// Takes the number from the end of "a.cpp:12", "a.cu(12)" or "a.cpp(12,3)". 0 if there is none.
int takeLastNumber(std::string_view& place) {
  const std::string_view text = place.substr(0, place.size() - (place.ends_with(')') ? 1 : 0));
  const size_t mark = text.find_last_not_of("0123456789");
  if (mark == std::string_view::npos || mark + 1 == text.size() ||
      !has(":(,", text.substr(mark, 1)))
    return 0;
  int number = 0;
  std::from_chars(text.begin() + mark + 1, text.end(), number);
  place = text.substr(0, mark);
  return number;
}

ToolError errorAt(std::string_view place, std::string_view message, const std::string& folder) {
  const int last = takeLastNumber(place);
  const int before = takeLastNumber(place);
  ToolError error{.message = std::string(trim(message))};
  for (const std::string& start : {folder, currentFolder()}) {
    const std::string path = joinPath(start, slashedPath(trim(place)));
    if (last == 0 || !statusOf(path).isFile()) continue;
    error.file = realPath(path);
    error.line = before == 0 ? last : before;  // Otherwise the last is the column.
    const bool isOwn = !isAbsolute(place) || pathWithin(error.file, realPath(folder));
    error.identity = strf("{}:{}:{}", error.file, error.line, isOwn ? "" : error.message);
    break;
  }
  return error;
}

std::optional<ToolError> errorOnLine(std::string_view line, const std::string& folder) {
  // A linker names the place of a use, which differs between variants that lack the same symbol.
  for (const char* phrase :
       {"undefined reference to ", "undefined symbol: ", "Undefined reference to ",
        "multiple definition of ", "duplicate symbol: ", "cannot find -l"}) {
    if (const size_t at = line.find(phrase); at != std::string_view::npos) {
      const std::string_view message = line.substr(at);
      return ToolError{.message = std::string(
                           message.substr(0, std::min(message.find(';'), message.find("' in '"))))};
    }
  }
  size_t start = std::string_view::npos;
  for (const char* label :
       {": error", ": fatal error", ": catastrophic error", "; error", "; fatal", "ptxas error",
        "ptxas fatal", "nvcc fatal", "nvlink error", ": Error"})
    start = std::min(start, line.find(label));
  const size_t colon = start == std::string_view::npos ? start : line.find(':', start + 1);
  const std::string_view place = line.substr(0, start);
  if (colon == std::string_view::npos || line.starts_with(' ') || has(place, ": warning") ||
      has(place, ": note"))
    return std::nullopt;
  return errorAt(place, line.substr(colon + 1), folder);
}

}  // namespace

std::vector<ToolError> errorsIn(std::string_view messages, const std::string& folder) {
  const std::string text = withoutColors(messages);
  std::vector<ToolError> errors;
  std::string last = "it fails without a message";
  for (const std::string_view line : split(text, '\n')) {
    if (std::optional<ToolError> error = errorOnLine(line, folder))
      errors.push_back(std::move(*error));
    if (!trim(line).empty()) last = trim(line);
  }
  if (errors.empty()) errors.push_back({.message = last});
  return errors;
}

}  // namespace kflags
