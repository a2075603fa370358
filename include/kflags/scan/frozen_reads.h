// Finds the variables with static storage that are initialised from a run-time switch, and so keep
// its starting value. A mention of the switch in an initialiser counts unless it provably copies
// nothing. A read behind another name counts only where the lookup of that name is sure.
//
// A read in the initialiser itself is always found. An indirect read is missed in these cases:
// - The function or constructor is in another unit, is an operator, is inherited, or is found only
//   by its arguments' namespace.
// - It is reached through a pointer, a reference or a template parameter, as in make_unique<T>().
// - It is a member function that a constructor calls, or that is called on anything but a plain
//   variable.
// - The value passes through a stored pointer, a reference, an output parameter, a `break` or a
//   later round of a loop, or is a default member of an array's listed elements.
// - The chain has more than 200 calls, or the name more than 32 overloads.
// A false error is possible where an object is taken as a whole, and because both branches of an
// `if constexpr` count.
#pragma once

#include "kflags/scan/preprocessed.h"

namespace kflags {

inline constexpr std::string_view kFrozenSwitchCode = "frozen-switch";

struct FrozenRead {
  const RunTimeSwitch* subject;
  std::string variable;
  std::string through;  // The function, class or variable that reads the switch, if one does.
  size_t token;         // The index of the token that names the switch, or else of `through`.
  size_t nameToken;     // The index of the variable's name.
};

// `code` is a unit's tokens without its directives. Other macros than the switches' must have been
// expanded.
std::vector<FrozenRead> findFrozenReads(Tokens code, const RunTimeSwitches& switches);

Diagnostic frozenSwitchError(const FrozenRead& read, Location where);

// An error for each frozen read in one pass of `-E`, unless the user has allowed it. `folder` is
// where the compiler ran.
std::vector<Diagnostic> findFrozenSwitches(std::string_view text, const GeneratedPaths& generated,
                                           const std::string& folder,
                                           const RunTimeSwitches& switches);

}  // namespace kflags
