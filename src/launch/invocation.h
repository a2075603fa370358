// What another build system's command asks for, if that is one compile of one source.
#pragma once

#include "kflags/launch/tally.h"
#include "kflags/toolchain/compile_command.h"
#include "launched_command.h"

namespace kflags {

// Thrown for a command that has to run unchanged.
struct Uncacheable {
  Launched outcome;
  std::string reason;
};

struct Invocation : LaunchedCommand {
  explicit Invocation(LaunchedCommand command);  // Throws Uncacheable.

  // Whether the cache replaces this argument with its own: the source, the output, and the like.
  [[nodiscard]] static bool isOfJob(const Argument& argument);

  // The compiler as it was named, and the arguments for which isOfJob is false. A listing also goes
  // without the options that change the preprocessed text.
  [[nodiscard]] GivenCompile given(Goal goal = Goal::kCompile) const;

  // The compiler's path, and the arguments that decide the object, without the switches. Response
  // files are spelt out.
  [[nodiscard]] Strings decidingWords(const std::function<bool(const Argument&)>& isSwitch) const;

  CompileProfile profile;  // Under nvcc its language is CUDA, whatever the source's is.
  Language language = Language::kCxx;
  bool isLanguageGuessed = false;  // For `.c`, which g++ takes for C++.
  std::string source;
  std::string output;

 private:
  void refuseOptions() const;
  void findSource();
  void findLanguage();
  void findProduct();
  void findOutput();
  [[nodiscard]] Strings relocation() const;

  Strings sourceWords_;
};

}  // namespace kflags
