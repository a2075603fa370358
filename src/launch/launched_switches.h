// The switches of a launched command: its -D and -U options, and the values in its config header.
// All other arguments are options, which count for a unit whatever the unit reads.
#pragma once

#include "kflags/cache/compile_setup.h"
#include "launched_header.h"
#include "launched_macros.h"
#include "link_guard.h"

namespace kflags {

class LaunchedSwitches {
 public:
  explicit LaunchedSwitches(const Invocation& invocation);

  // Whether the argument stands for switches: a -D, a -U, the config header or its folder.
  [[nodiscard]] bool covers(const Argument& argument) const;

  // Gives up the switches that the compiler or its wrapper interferes with. Returns whether there
  // were any; they are options from then on, so the compiler has to be probed again.
  bool demoteConflictingSwitches(const CompileCommand& command);

  // No source may change a switch of a config header that is an ordinary input either. Call this
  // once the switches are settled.
  void addRulesOfOtherHeaders(const Invocation& invocation);

  [[nodiscard]] SwitchSet switchSet(const CompileCommand& command) const;

  // The guard for a reused object. Empty if the object has none, or if its key holds the values.
  [[nodiscard]] Guard guard(const CompileCommand& command) const;

  // Whether some config header forbids a source to change or to freeze a switch.
  [[nodiscard]] bool forbidsChanges() const { return header_.switches.forbidsChanges(); }

  // Empty unless the values of a config header are among the switches.
  [[nodiscard]] const std::string& headerPath() const { return header_.path; }

 private:
  [[nodiscard]] bool hasGuard(const CompileCommand& command) const;
  [[nodiscard]] Digest fixedTextHash(const CompileCommand& command) const;

  LaunchedMacros macros_;
  LaunchedHeader header_;
};

}  // namespace kflags
