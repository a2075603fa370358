// Chooses the type of a switch from the definitions that its macro had, and from its uses.
// A macro that is 1 becomes an int if sources use it as a number, a flag if they test it with
// #ifdef, and a bool if they test it with `#if X` or `if (X)`. A git hash becomes volatile.
#pragma once

#include "header/imported_headers.h"
#include "importing.h"

namespace kflags {

// A header may go on being read, and a compiler then warns unless the spelling is the header's.
enum class Spelt { kFreely, kExactly };

// Whether any switch can give this definition.
bool canBeSpelt(const MacroOption& definition, Spelt spelt);

struct MacroType {
  // A type is chosen only if its macro then means just what each definition did. `ofHeader` is null
  // unless a header has the macro.
  MacroType(const std::string& name, const std::vector<MacroOption>& definitions, bool mayBeAbsent,
            const MacroUse& use, const HeaderSwitch* ofHeader);

  [[nodiscard]] std::string jsonOf(const MacroOption& definition) const;

  Type type = Type::kToken;
  Strings values;        // All that are known. An enum emits them as tokens.
  bool isEmpty = false;  // A flag whose macro has no body.
  bool isVolatile = false;
  bool isValid = true;
};

}  // namespace kflags
