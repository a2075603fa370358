// A program that kflags puts before a compile: another cache, or a prefix such as `srun -c1`.
#pragma once

#include "kflags/support/process.h"

namespace kflags {

struct CompileLauncher {
  // Reads the text of --launcher. Throws if it names no program.
  static CompileLauncher parse(const std::string& text);

  [[nodiscard]] bool exists() const { return !words.empty(); }
  [[nodiscard]] bool isAlwaysRemote() const;

  // It may start any command on another machine, which has only `sharedFolder` and the project in
  // common with this one. A cache, or a lone program, expects the compiler itself after it.
  [[nodiscard]] bool startsRemoteJobs() const;

  // `key` covers the compiler, its options, and what the search for headers finds.
  [[nodiscard]] Command before(Command command, const std::string& key) const;

  Strings words = {};
  bool isRemote = false;          // Its compiles take no core and no memory of this machine.
  std::string sharedFolder = {};  // If not empty, its compiles write their files there.
};

}  // namespace kflags
