// One compile of another build system, on its way through the cache.
#pragma once

#include "dependency_file.h"
#include "given_switches.h"
#include "kflags/cache/cache.h"
#include "kflags/toolchain/toolchain.h"

namespace kflags {

struct LaunchReport {
  Launched outcome;
  std::string reason;  // Why the compiler ran.
  int exitCode = 0;
};

class LaunchedCompile {
 public:
  // `start` is as for a FileTable. Throws Uncacheable.
  LaunchedCompile(const Invocation& invocation, Store& store, Toolchain& toolchain, int64_t start);

  // These write and print what the compiler would. After an Error, they have printed nothing.
  std::optional<LaunchReport> reuse();  // Nothing if that needs a process.
  LaunchReport run();

 private:
  [[nodiscard]] CompileCommand askCompiler(Toolchain& toolchain);
  void limitReuse();
  [[nodiscard]] CompileRequest request() const;
  [[nodiscard]] bool mayColor() const;
  void deliver(CompileResult& result);

  const Invocation& invocation_;
  Store& store_;
  Cache cache_;
  DependencyFile dependencies_;
  GivenSwitches switches_;
  GuardValues guard_;
  std::optional<SwitchSet> switchSet_;
  std::unique_ptr<CompileSetup> setup_;
};

}  // namespace kflags
