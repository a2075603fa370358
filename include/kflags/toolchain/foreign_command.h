// A compile command that another build system wrote: which compiler it runs, and with what.
#pragma once

#include "kflags/toolchain/command_parser.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

// ccache and its kin, which take a compile command and give what the compiler would.
bool isCompilerCache(const std::string& word);

// Whose options a program takes, by its name, or else by its arguments. A program of another name
// that is given CUDA is taken for a wrapper of nvcc; the probe then shows whether it is one.
Backend backendOfProgram(const std::string& program, const Strings& arguments);

// Whether the host code of such a program goes to cl.exe or clang-cl.
bool hasMsvcHost(Backend backend);

struct ForeignCommand {
  // Skips launchers, such as ccache and env.
  explicit ForeignCommand(Strings args);

  // The commands of a shell's line, without redirections and without `cd`, which sets `folder`.
  static std::vector<ForeignCommand> chain(const Strings& words);
  // Likewise from text, in the quoting of the system that its compiler is for.
  static std::vector<ForeignCommand> chain(std::string_view line);

  // Whether a compiler started it, as a step of a command of the user's.
  [[nodiscard]] bool isChild() const;
  // Whether it adds options of its own and runs another compiler, as mpicxx does.
  [[nodiscard]] bool isWrapper() const;
  [[nodiscard]] bool isArchiver() const;
  [[nodiscard]] bool isCompiler() const;  // By its name.

  // What the compiler takes a source for, if no option says. `usual` is what the extension says.
  [[nodiscard]] Language languageOf(Language usual) const;

  // Who compiles such a source. `spelt` is the value of -x, or else the source's extension.
  [[nodiscard]] Backend backendFor(Language language, std::string_view spelt) const;

  // `source` is the file that it compiles, as the command spells it.
  [[nodiscard]] ParsedCommand parse(const FileReader& reader, const std::string& source) const;

  std::string compiler;  // Empty if the command is.
  Backend backend = Backend::kHost;
  bool isOnWindows = false;
  Strings words;       // After the compiler.
  Strings before;      // The launchers and variables.
  std::string folder;  // From where the line starts.
};

}  // namespace kflags
