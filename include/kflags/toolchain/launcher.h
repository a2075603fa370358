// A program that kflags puts before a compile: another cache, or a prefix such as `srun -c1`.
#pragma once

#include "kflags/support/process.h"

namespace kflags {

struct CompileLauncher {
  // Reads the text of --launcher. Throws if it names no program.
  static CompileLauncher parse(const std::string& text);

  [[nodiscard]] bool exists() const { return !words.empty(); }
  [[nodiscard]] bool isCache() const;  // It understands the compiler's command, as ccache does.
  [[nodiscard]] bool isAlwaysRemote() const;

  // It starts any command on another machine, which shares only `sharedFolder` and the project.
  [[nodiscard]] bool startsRemoteJobs() const { return isRemote && !isCache(); }

  // `key` covers the compiler, its options, and what the search for headers finds.
  [[nodiscard]] Command before(Command command, const std::string& key) const;

  Strings words = {};
  bool isRemote = false;          // Its compiles take no core and no memory of this machine.
  std::string sharedFolder = {};  // If not empty, its compiles write their files there.
};

}  // namespace kflags
