// What each switch becomes in C and C++. Every generated file, option list and cache key is made
// from this one description, so they cannot disagree.
#pragma once

#include "kflags/emit/source_text.h"
#include "kflags/emit/storage.h"
#include "kflags/portable/spelt_switches.h"

namespace kflags {

struct Definition : Spelling {
  explicit Definition(const Setting& of)
      : Spelling(*of.spec, of.active, of.value), spec(of.spec), setting(&of) {}

  const Switch* spec;
  const Setting* setting;
};

// Each switch is a literal here, as for a run-time compiler.
struct Definitions : SpeltSwitches {
  // For kConsumers, of an installed library, `switches` lacks the private ones. That throws an
  // Error if a token names one.
  enum class For { kProject, kConsumers };
  explicit Definitions(const Variant& resolved, For whom = For::kProject);

  Definitions(const Definitions&) = delete;

  // As code that is compiled ahead of time has them: a run-time switch reads memory, and its
  // constant is the storage's.
  [[nodiscard]] const Definitions& aheadOfTime() const { return stored_ ? *stored_ : *this; }

  // The -D options for a compiler, before it encodes them.
  [[nodiscard]] std::vector<MacroDefinition> forBackend(Backend backend, Which which) const;

  const Variant& variant;
  std::vector<Definition> switches;
  std::string text;          // A line NAME=value for each switch that has a value.
  std::string runTimeNames;  // One a line.
  Storage storage;

 private:
  struct ReadingMemory {};
  Definitions(const Definitions& literals, ReadingMemory /*tag*/);

  std::unique_ptr<const Definitions> stored_;  // Null if no switch is run-time.
};

}  // namespace kflags
