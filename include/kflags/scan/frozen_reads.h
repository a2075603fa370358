// Finds the variables with static storage that are initialised from a run-time switch, and so keep
// its starting value. It knows only a little grammar, and reports only the clear cases.
#pragma once

#include "kflags/scan/preprocessed.h"

namespace kflags {

inline constexpr std::string_view kFrozenSwitchCode = "frozen-switch";

struct FrozenRead {
  const RunTimeSwitch* subject;
  std::string variable;
  size_t token;      // The index of the token that names the switch.
  size_t nameToken;  // The index of the variable's name.
};

// `code` is a unit's tokens without its directives. Other macros than the switches' must have been
// expanded.
std::vector<FrozenRead> findFrozenReads(Tokens code, const RunTimeSwitches& switches);

Diagnostic frozenSwitchError(const FrozenRead& read, Location where);

// Whether a `kflags-ignore:` comment with this code is on the line of `where`, or alone on the line
// before it.
bool hasIgnoreComment(Location where, std::string_view code);

// An error for each frozen read in one pass of `-E`, unless the user has allowed it. `folder` is
// where the compiler ran.
std::vector<Diagnostic> findFrozenSwitches(std::string_view text, const GeneratedPaths& generated,
                                           const std::string& folder,
                                           const RunTimeSwitches& switches);

}  // namespace kflags
