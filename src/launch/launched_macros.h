// Finds the -D and -U options of a launched command that can count as switches. A switch matters
// only to a unit that reads it, so a macro that may have any other effect stays an option.
#pragma once

#include <map>

#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/compile_command.h"

namespace kflags {

bool isMacroArgument(const Argument& argument);

// Whether the compiler has, or may have, a macro of this name by itself.
bool isPredefined(const std::string& name, const CompileCommand& command);

class LaunchedMacros {
 public:
  using Switches = std::map<std::string, std::optional<MacroOption>>;  // Nothing for a -U.

  explicit LaunchedMacros(const ParsedCommand& command);

  // Whether the argument is a -D or -U that has only switches.
  [[nodiscard]] bool covers(const Argument& argument) const;

  // Makes the chosen switches options again. Returns whether there were any.
  bool keepAsOptions(const std::function<bool(const std::string& name)>& isChosen);

  // Whether the compiler has the very same definition by itself, so that the switch does nothing.
  [[nodiscard]] bool onlyRestates(const std::string& name, const CompileCommand& command) const;

  // Whether some -D or -U of the macro goes to another tool, as by -Xcompiler or -Wp.
  [[nodiscard]] bool isCarried(const std::string& name) const;

  // Whether nvcc's host compiler also gets the macro when it compiles the preprocessed text.
  [[nodiscard]] bool isDefinedAgain(const std::string& name) const;

  [[nodiscard]] const Switches& switches() const { return switches_; }

 private:
  const ParsedCommand& command_;
  Strings carried_;
  Switches switches_;
};

}  // namespace kflags
