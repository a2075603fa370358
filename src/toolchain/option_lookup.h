// Finds the row of an option in its tool's table.
#pragma once

#include "kflags/toolchain/option_facts.h"

namespace kflags {

OptionRows nvccOptions();
OptionRows gccOptions();
OptionRows rareGccOptions();
OptionRows frontEndOptions();
OptionRows msvcOptions();
OptionRows nvrtcOptions();
OptionRows openclOptions();
OptionRows preprocessorOptions();
OptionRows assemblerOptions();
OptionRows linkerOptions();
OptionRows msvcLinkerOptions();
OptionRows deviceToolOptions();

// A plugin may look at every macro, comment and position.
inline constexpr Effects kPluginEffects =
    kReadsUnseen | kKeepsUnused | kRecordsLines | kReadsComments;

// For a word that -mllvm carries.
bool isLlvmTuningOption(std::string_view word);

struct OptionMatch {
  const OptionFacts* facts = nullptr;  // Null if the tool has no such option.
  size_t nameSize = 0;
};

// The longest name that fits the start of `word`. The tables write each option with a dash. While
// the family is not known, GCC's row counts where both have one.
OptionMatch lookUpOption(Tool tool, std::string_view word, Family family = Family::kGccAndClang);

// Among the options that only this carrier, such as -Xclang, can pass on.
OptionMatch lookUpCarriedOption(std::string_view carrier, std::string_view word);

}  // namespace kflags
