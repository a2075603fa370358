// Finds the errors among what a compiler or a linker has printed.
#pragma once

#include <functional>

#include "kflags/support/text.h"

namespace kflags {

struct ToolError {
  std::string file =
      {};  // Absolute, with links resolved. Empty if the error names no file that exists.
  int line = 0;
  std::string message;
  // Equal for one error in two variants. Compilers differ in their words, so in the project's files
  // the place alone decides. One line of a library's header has many different errors.
  std::string identity = message;
};

// At least one. Relative paths start at `folder`. An error in a file that is not the project's own
// is put at the project's line that has led there, if the compiler names one.
std::vector<ToolError> errorsIn(std::string_view messages, const std::string& folder,
                                const std::function<bool(const std::string& path)>& isOwn);

}  // namespace kflags
