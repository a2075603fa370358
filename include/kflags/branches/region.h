// The parts into which conditionals divide a file.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// One arm of an #if, or a whole file. It holds the regions of the conditionals within it.
struct Region {
  static constexpr size_t kNone = SIZE_MAX;

  size_t file = 0;
  size_t parent = kNone;
  int line = 0;                // Of its directive; 0 for a whole file.
  int endLine = INT32_MAX;     // Of the directive that ends it.
  std::string directive = {};  // "#ifdef MHD"

  bool hasContent = false;   // Some line of it is no conditional, #error or #warning.
  bool isGuard = false;      // It is the file's include guard.
  bool isDefault = false;    // It is an `#ifndef X` that defines X.
  bool testsSwitch = false;  // Its test, or an earlier one of its conditional, depends on a switch.

  // What coverage counts.
  [[nodiscard]] bool isBranch() const { return parent != kNone && !isGuard && hasContent; }
};

}  // namespace kflags
