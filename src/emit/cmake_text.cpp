#include "cmake_text.h"

#include "handover.h"

namespace kflags {

std::string inertInCmake(const std::string& text) {
  std::string out;
  for (const char c : withoutSemicolon(text, "CMake")) {
    out += c == '$'   ? "$<1:$>"
           : c == '>' ? "$<ANGLE-R>"
           : c == ',' ? "$<COMMA>"
                      : std::string(1, c);
  }
  return out;
}

std::string cmakeOptionGroup(const Strings& args) {
  std::string group;
  for (const std::string& arg : args) append(group, " \"", backslashed(arg, "\\\""), '"');
  return args.empty() ? "" : "SHELL:" + inertInCmake(group.substr(1));
}

// A bracket argument is taken as it is, but for a newline at its start.
void setCmakeVariable(std::string& out, std::string_view name, std::string_view value) {
  std::string fence;
  while (has(strf("{}]", value), strf("]{}]", fence))) fence += '=';
  // set() would take a value such as CACHE or PARENT_SCOPE for a keyword.
  append(out, "string(CONCAT _kflags_", name, " [", fence, '[', value.starts_with('\n') ? "\n" : "",
         value, ']', fence, "])\n");
}

Strings orFault(const std::function<Strings()>& options) {
  try {
    return options();
  } catch (const Error& failure) {
    return {"-kflags-error-" + withWordChars(failure.what())};
  }
}

}  // namespace kflags
