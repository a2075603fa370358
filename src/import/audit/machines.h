// The options with which each unit chooses its processor, such as -march=native, and the macros
// that its compiler then defines.
#pragma once

#include "unit_macros.h"

namespace kflags {

// Units with the same compiler and the same such options share one.
struct Machine {
  Strings options;  // As the host compiler gets them.

  // All predefined macros, with and without the options. Both are empty if there are no options, or
  // if the compiler gave no answer.
  MacroValues macros = {};
  MacroValues plainMacros = {};

  [[nodiscard]] bool isUnknown() const { return !options.empty() && macros.empty(); }
};

class Machines {
 public:
  // Runs the compilers, unless the build lacks host units or CUDA units. The units' implied macros
  // are corrected by the answers.
  explicit Machines(std::vector<DatabaseUnit>& units);

  [[nodiscard]] const Machine& of(const DatabaseUnit* unit) const { return *byUnit_.at(unit); }

  // Whether the compilers' answers tell all that the options of the two units define.
  [[nodiscard]] bool areKnown(const DatabaseUnit* first, const DatabaseUnit* second) const;

  // Whether impliedMacrosOf is the best evidence that an option gives `peer` the macro, and none
  // gives it to `unit`.
  [[nodiscard]] bool goesByTable(const DatabaseUnit* unit, const DatabaseUnit* peer) const;

  // Whether a -D of any unit names the macro, so that it is compared like any other definition.
  [[nodiscard]] bool isStated(const std::string& name) const { return stated_.contains(name); }

 private:
  std::set<std::string> stated_;
  std::map<std::tuple<Strings, MacroValues, MacroValues>, Machine> machines_;
  std::map<const DatabaseUnit*, const Machine*> byUnit_;
};

// Whether it is one of the processor's macros that kflags knows without asking a compiler.
inline bool isTabledMachineMacro(std::string_view name) { return name.starts_with("__AVX"); }

}  // namespace kflags
