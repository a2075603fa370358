// Finds the row of an option in its tool's table.
#pragma once

#include "kflags/toolchain/option_facts.h"

namespace kflags {

OptionRows nvccOptions();
OptionRows gccOptions();
OptionRows msvcOptions();
OptionRows nvrtcOptions();
OptionRows openclOptions();
OptionRows preprocessorOptions();
OptionRows assemblerOptions();
OptionRows linkerOptions();
OptionRows msvcLinkerOptions();
OptionRows deviceToolOptions();

struct OptionMatch {
  const OptionFacts* facts = nullptr;  // Null if the tool has no such option.
  size_t nameSize = 0;
};

// The longest name that fits the start of `word`. The tables write each option with a dash. While
// the family is not known, GCC's row counts where both have one.
OptionMatch lookUpOption(Tool tool, std::string_view word, Family family = Family::kGccAndClang);

}  // namespace kflags
