// Runs another build system's command as it was written, and keeps what it printed. The output goes
// into a scratch folder, unless the compiler makes something of the output's path.
#pragma once

#include "kflags/toolchain/dependency_request.h"
#include "launched_switches.h"
#include "side_files.h"

namespace kflags {

class LaunchedCompiler : public ProcessCompiler {
 public:
  // The command has a GivenCompile. `files` are the response files and the config header.
  LaunchedCompiler(CompileCommand compileCommand, const SwitchSet& switchSet,
                   const Invocation& invocation, const SideFiles& sideFiles, Strings files,
                   Strings switchWords, bool needsUserHeaders, bool forbidsChanges);

  [[nodiscard]] Strings start(Goal goal) const override;
  void finishOutput(CompilerRun& run, const IncludeGraph& includes,
                    const Sources& sources) const override;
  [[nodiscard]] bool canUse(const CompileOutput& output) const override;
  [[nodiscard]] bool mayTakePrecompiled() const override {
    return Compiler::mayTakePrecompiled() && !sideFiles_.precompiled.takesNone();
  }
  [[nodiscard]] Precompiled precompiledAt(const FileStatus& file) const override {
    return sideFiles_.precompiled.reuseRuleFor(file);
  }
  [[nodiscard]] bool treatsLikeOthers(const std::string& source) const override;
  [[nodiscard]] bool needsSwitchCheck() const override { return forbidsChanges_; }
  void restrictReuse(ReuseLimits& limits) const override;
  void describe(Description& description, const Checkout& checkout) const override;
  [[nodiscard]] std::string onlySource() const override { return invocation_.source; }
  [[nodiscard]] Strings filesBehindCommand() const override { return files_; }
  [[nodiscard]] std::string messageStyle() const override {
    return Compiler::messageStyle() + colorOption_ + invocation_.chosenColors();
  }

 protected:
  void prepare(const CompilerRun& run, Command& process, CompileJob& job) const override;
  void complete(const CompilerRun& run, const CompileJob& job, Command& process) const override;
  void collect(CompilerRun& run, const ProcessResult& printed) const override;
  void addUnlistedFiles(CompilerRun& run) const override;

 private:
  [[nodiscard]] bool hasListsOf(const CompileOutput& output) const {
    return !needsUserHeaders_ || !output.userDependencies.empty();
  }

  const Invocation& invocation_;
  const SideFiles& sideFiles_;
  Strings files_;
  Strings switchWords_;  // The arguments that stand for switches.
  bool needsUserHeaders_;
  bool forbidsChanges_;      // See LaunchedSwitches::forbidsChanges.
  std::string colorOption_;  // The compiler prints to a pipe, so it has to be told of a terminal.
};

}  // namespace kflags
