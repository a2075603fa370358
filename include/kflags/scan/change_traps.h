// Finds the lines that change a switch for a compiler that cannot list directives. It compiles a
// copy of the text in which each such line is an #error, and its log tells which were active.
#pragma once

#include "kflags/scan/switch_changes.h"

namespace kflags {

class ChangeTraps {
 public:
  explicit ChangeTraps(ChangeSearch search) : search_(std::move(search)) {}

  // The text of `file` with its traps. Every line keeps its number.
  std::string addTo(std::string_view text, const std::string& file);

  // The error that each trap stands for.
  [[nodiscard]] const std::vector<Diagnostic>& errors() const { return errors_; }

 private:
  ChangeSearch search_;
  std::vector<Diagnostic> errors_;  // By the number of their trap.
};

// Those of a ChangeTraps' errors whose traps the compiler has met.
std::vector<Diagnostic> sprungTraps(const std::vector<Diagnostic>& errors, std::string_view log);

}  // namespace kflags
