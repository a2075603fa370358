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
    error.identity = strf("{}:{}", error.file, error.line);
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

// The place that a line names as the use of a macro or a template, as "file:line". Else empty.
std::string placeOfUse(std::string_view line) {
  constexpr std::string_view kNvccMark = " at line ";
  if (const size_t at = line.rfind(kNvccMark);
      at != std::string_view::npos && has(line.substr(at), " of ")) {
    const std::string_view rest = line.substr(at + kNvccMark.size());
    const size_t of = rest.find(" of ");
    return strf("{}:{}", trim(rest.substr(of + 4)), rest.substr(0, of));
  }
  const bool isUse = has(line, " required from ") || has(line, ": note: in expansion of") ||
                     has(line, " requested here");
  return isUse ? std::string(line.substr(0, line.find(": "))) : "";
}

}  // namespace

std::vector<ToolError> errorsIn(std::string_view messages, const std::string& folder,
                                const std::function<bool(const std::string&)>& isOwn) {
  const std::string text = withoutColors(messages);
  std::vector<ToolError> errors;
  std::string last = "it fails without a message";
  const auto moveTo = [&](ToolError& error, const ToolError& use) {
    if (!isOwn(error.file)) error = {use.file, use.line, error.message, use.identity};
  };
  std::optional<ToolError> instantiation;  // GCC names that before the error, and others after it.
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) last = trim(line);
    if (std::optional<ToolError> error = errorOnLine(line, folder)) {
      if (!isOwn(error->file) && !error->file.empty()) error->identity += error->message;
      if (instantiation) moveTo(*error, *instantiation);
      errors.push_back(std::move(*error));
      continue;
    }
    if (has(line, ": In ")) instantiation.reset();
    const ToolError use = errorAt(placeOfUse(line), "", folder);
    if (!isOwn(use.file)) continue;
    if (has(line, " required from ")) {
      if (!instantiation) instantiation = use;
    } else if (!errors.empty()) {
      // One macro may be misused in several ways.
      ToolError& error = errors.back();
      if (isOwn(error.file) && has(line, "in expansion of") &&
          !error.identity.ends_with(error.message))
        error.identity += error.message;
      moveTo(error, use);
    }
  }
  if (errors.empty()) errors.push_back({.message = last});
  return errors;
}

}  // namespace kflags
