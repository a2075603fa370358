// What each switch becomes in C and C++. Every generated file, option list and cache key is made
// from this one description, so they cannot disagree.
#pragma once

#include "kflags/emit/source_text.h"
#include "kflags/portable/spelt_switches.h"
#include "kflags/resolve/variant.h"

namespace kflags {

struct Definition : Spelling {
  explicit Definition(const Setting& of)
      : Spelling(*of.spec, of.active, of.value), spec(of.spec), setting(&of) {}

  const Switch* spec;
  const Setting* setting;
};

struct Definitions : SpeltSwitches {
  // For kConsumers, of an installed library, `switches` lacks the private ones. That throws an
  // Error if a token names one.
  enum class For { kProject, kConsumers };
  explicit Definitions(const Variant& resolved, For whom = For::kProject);

  Definitions(const Definitions&) = delete;

  // The -D options for a compiler, before it encodes them.
  [[nodiscard]] std::vector<MacroDefinition> forBackend(Backend backend, Which which) const;

  const Variant& variant;
  std::vector<Definition> switches;
  std::string text;  // A line NAME=value for each switch that has a value.
};

}  // namespace kflags
