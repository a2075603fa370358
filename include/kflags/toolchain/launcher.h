// A program that kflags puts before a compile: another cache, or a prefix such as `srun -c1`.
#pragma once

#include "kflags/support/process.h"

namespace kflags {

struct CompileLauncher {
  // Reads the text of --launcher. Throws if it names no program.
  static CompileLauncher parse(const std::string& text);

  [[nodiscard]] bool exists() const { return !words.empty(); }
  [[nodiscard]] bool isSrun() const;  // Slurm's, which is remote without being declared so.

  // It runs whatever command follows it, perhaps on a machine that has only `sharedFolder` and the
  // project in common with this one. A cache, or a lone program, expects the compiler after it.
  [[nodiscard]] bool isJobPrefix() const;

  // Also true for a cache that can be set up to send compiles away.
  [[nodiscard]] bool mayCompileElsewhere() const;

  // `key` covers the compiler, its options, and what the search for headers finds.
  [[nodiscard]] Command before(Command command, const std::string& key) const;

  Strings words = {};
  bool isRemote = false;          // Its compiles take no core and no memory of this machine.
  std::string sharedFolder = {};  // For a job prefix: where the two machines exchange files.
};

}  // namespace kflags
