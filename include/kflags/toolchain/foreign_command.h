// A compile command that another build system wrote: which compiler it runs, and with what.
#pragma once

#include "kflags/toolchain/backends.h"
#include "kflags/toolchain/command_parser.h"

namespace kflags {

// ccache and its kin, which take a compile command and give what the compiler would.
bool isCompilerCache(const std::string& word);

struct ForeignCommand {
  // Skips launchers, such as ccache and env.
  explicit ForeignCommand(Strings args);

  // From one line, in the quoting of the system that its compiler is for.
  static ForeignCommand split(std::string_view line);

  // `source` is the file that it compiles, as the command spells it.
  [[nodiscard]] ParsedCommand parse(const FileReader& reader, const std::string& source) const;

  std::string compiler;  // Empty if the command is.
  Backend backend = Backend::kHost;
  bool isOnWindows = false;
  Strings words;  // After the compiler.
};

}  // namespace kflags
