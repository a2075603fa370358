// Tells the switches of another build system's command from its options. An option counts for the
// unit whatever that reads, so a macro stays one unless it is sure to have no other effect.
#pragma once

#include "config_reader.h"
#include "invocation.h"
#include "kflags/cache/compile_setup.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {

class GivenSwitches {
 public:
  explicit GivenSwitches(const Invocation& invocation);

  // Whether the argument stands for switches: a -D, a -U, the config header or its folder.
  [[nodiscard]] bool covers(const Argument& argument) const;

  // Gives up the macros that the compiler has its own of. If that is any, it has to be asked again.
  bool yieldTo(const CompileCommand& command);

  [[nodiscard]] SwitchSet switchSet(const CompileCommand& command) const;

  // What to put in a reused object. Empty if the object has no guard, or its key has the values.
  [[nodiscard]] GuardValues guard(const CompileCommand& command) const;

  // Empty if there is none.
  [[nodiscard]] const std::string& headerPath() const { return headerPath_; }

 private:
  void findMacros();
  void findHeader();
  [[nodiscard]] bool agreesWithHeader(const MacroOption& macro, const ConfigText& config) const;
  void keepAsOptions(const std::function<bool(const std::string& name)>& isKept);
  [[nodiscard]] bool hasGuard(const CompileCommand& command) const;

  const Invocation& invocation_;
  std::map<std::string, std::optional<MacroOption>> macros_;  // Nothing for a -U.
  std::string headerPath_;
  std::string headerText_;
  ConfigText config_;
  const Argument* header_ = nullptr;
  bool isFolderFree_ = false;  // Variants with other folders of generated files may share objects.
};

}  // namespace kflags
