// What -Wmisleading-indentation can see of a file. Under -Werror, that decides the exit code.
#pragma once

#include "kflags/scan/outline.h"

namespace kflags {

// A guard is an `if`, `else`, `for` or
// `while`. Only from a guard without braces to the statement after its body does layout matter.
class IndentationWatch {
 public:
  // What the warning can see at the file's next active line of code.
  std::string visibleAt(const Outline& outline, const Outline::Line& line, bool hasGuardInMacro);

 private:
  std::optional<std::string_view> guardIndentation_;  // Set while layout matters.
  int braces_ = 0;                                    // Opened since the guard.
  const Outline::Line* previous_ = nullptr;
};

}  // namespace kflags
