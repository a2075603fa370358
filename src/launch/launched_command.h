// Any command that the launcher is given, taken apart into its programs and its arguments.
#pragma once

#include <map>

#include "kflags/toolchain/command_parser.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

struct LaunchedCommand {
  // Paths start at the current folder.
  explicit LaunchedCommand(const Strings& words);

  // The whole command, with these words after the compiler.
  [[nodiscard]] Strings withArguments(const Strings& arguments) const;

  // The arguments that variables such as NVCC_PREPEND_FLAGS add, by variable.
  [[nodiscard]] std::vector<std::pair<std::string, std::vector<Argument>>> fromEnvironment() const;

  Strings wrapper;       // Unknown programs before the compiler.
  std::string launcher;  // A program before the compiler that changes nothing, such as ccache.
  std::string compiler;
  std::string compilerPath;
  Backend backend = Backend::kHost;  // Whose options the program takes.
  ParsedCommand parsed;
  std::map<std::string, std::string> responseFiles;  // Their texts, by path.
  // These two are for a command that a wrapper would run.
  std::string wrapperNotes;   // What the wrapper prints first.
  Strings dependencyCommand;  // What it runs afterwards to write the dependency file.
  std::string inputCopy;  // A file with the source from standard input, once that has been read.
};

// Whether only a link reads the argument.
bool isForLinker(const Argument& argument);

// The language that a value of -x or an extension names, among those that the launcher caches.
std::optional<Language> languageNamed(std::string_view name);

}  // namespace kflags
