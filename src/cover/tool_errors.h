// Finds the errors among what a compiler or a linker has printed.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

struct ToolError {
  std::string file =
      {};  // Absolute, with links resolved. Empty if the error names no file that exists.
  int line = 0;
  int column = 0;
  std::string message;

  // Equal for one error in two variants. Compilers differ in their words, so the place decides.
  [[nodiscard]] std::string identity() const {
    return file.empty() ? message : strf("{}:{}", file, line);
  }
};

// At least one. Relative paths start at `folder`.
std::vector<ToolError> errorsIn(std::string_view messages, const std::string& folder);

}  // namespace kflags
