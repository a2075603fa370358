// A rehearsal is a run of a compiler's driver that only prints the commands of a compile. It shows
// what a run of the preprocessor cannot: the options and programs that only a compile has.
#pragma once

#include "kflags/toolchain/driver.h"

namespace kflags {

// A temporary file to ask a compiler about. The null device will not do for a wrapper that knows a
// source by its suffix, as those of nvcc do.
class EmptySource {
 public:
  explicit EmptySource(Language language);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  TempFolder folder_;
  std::string path_;
};

// Runs `command`, which has no source and no output, with an option such as -### and a source.
// Nothing is compiled. If the driver refuses, the result has no steps.
Rehearsal runRehearsal(Command command, const Strings& options, const RehearsedSource& source);

// With -###, which GCC and clang take. The program of each step counts.
Rehearsal rehearseGccLike(const Command& command, Strings options, const RehearsedSource& source);

// Adds the programs and options of the steps to what the probe has found.
void addRehearsal(const Rehearsal& rehearsal, CompilerFacts& facts);

// The options that limit reuse, among those that nvcc must have got to plan these steps.
Strings nvccOptionsShownBy(const std::vector<Strings>& steps);

// Whether a source is compiled as C or as C++. Nothing if the steps show neither.
std::optional<Language> rehearsedLanguage(const Rehearsal& rehearsal);

}  // namespace kflags
