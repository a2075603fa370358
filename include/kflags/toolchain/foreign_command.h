// A compile command that another build system wrote: which compiler it runs, and with what.
#pragma once

#include "kflags/toolchain/command_parser.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

// Whether the word names ccache or a similar program, which stands before a compile command.
bool isCompilerCache(const std::string& word);

// The back end whose options a program takes, judged by its name, or else by its arguments. An
// unknown program that gets a CUDA source is taken for a wrapper of nvcc; the probe then shows
// whether it is one.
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

  // Whether the command is an inner step that a compiler driver started, such as cc1plus.
  [[nodiscard]] bool isChild() const;
  // Whether the program adds options of its own and runs another compiler, as mpicxx does.
  [[nodiscard]] bool isWrapper() const;
  [[nodiscard]] bool isArchiver() const;
  [[nodiscard]] bool isCompiler() const;  // By its name.

  // The language of a source if no option names one. `usual` is the language of its extension.
  [[nodiscard]] Language languageOf(Language usual) const;

  // The back end that compiles a source of this language. `spelt` is the value of -x, or else the
  // source's extension.
  [[nodiscard]] Backend backendFor(Language language, std::string_view spelt) const;

  // `source` is the compiled file, as the command spells it.
  [[nodiscard]] ParsedCommand parse(const FileReader& reader, const std::string& source) const;

  std::string compiler;  // Empty for an empty command.
  Backend backend = Backend::kHost;
  bool isOnWindows = false;
  Strings words;       // After the compiler.
  Strings before;      // The launchers and variables.
  std::string folder;  // Set by `cd`; relative to the folder in which the line starts.
};

}  // namespace kflags
