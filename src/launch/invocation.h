// What another build system's command asks for, if that is one compile of one source.
#pragma once

#include "kflags/launch/tally.h"
#include "kflags/toolchain/compile_command.h"
#include "launched_command.h"
#include "source_kinds.h"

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

  // Whether the compiler is asked about itself without this argument, as it names or writes files
  // of this one compile, or is for a link.
  [[nodiscard]] bool isKeptFromProbe(const Argument& argument) const;

  // The words of those arguments, as far as they may change what this compiler makes or prints.
  [[nodiscard]] Strings unprobedWords(const CompilerFacts& facts) const;

  // The compiler as it was named, and the arguments for which isOfJob is false. A listing also goes
  // without the options that change the preprocessed text.
  [[nodiscard]] GivenCompile given(
      Goal goal = Goal::kCompile, const std::function<bool(const Argument&)>& isDropped = {}) const;

  // The compiler's path, and the arguments that decide the object, without the switches and those
  // that are kept from the probe. Response files are spelt out.
  [[nodiscard]] Strings decidingWords(const std::function<bool(const Argument&)>& isSwitch) const;

  CompileProfile profile;  // Under nvcc its language is CUDA, whatever the source's is.
  Language language = Language::kCxx;
  bool isLanguageGuessed = false;  // For `.c`, which g++ takes for C++.
  SourceKind sourceKind = SourceKind::kCode;
  // For GCC and clang: -c, -S or -fsyntax-only as they were given. A header may have none.
  Strings modeWords = {"-c"};
  bool writesOutput = true;
  bool showsEverything = false;  // Any byte of a file and any macro may show in the output.
  std::string source;
  std::string output;

  [[nodiscard]] std::string chosenColors() const;  // The options that may do so, in their order.

 private:
  void refuseOptions() const;
  void findSource();
  void findLanguage();
  void findProduct();
  void findSourceKind();
  void findOutput();
  [[nodiscard]] std::string usualOutput() const;
  [[nodiscard]] bool isHostGcc() const {
    return parsed.tool == Tool::kGcc && backend == Backend::kHost;
  }
  [[nodiscard]] bool hasOption(std::string_view names) const;
  [[nodiscard]] Strings relocation() const;

  Strings sourceWords_;
};

}  // namespace kflags
