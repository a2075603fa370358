// Chooses the type of a switch from the definitions that its macro had.
#pragma once

#include "importing.h"

namespace kflags {

struct MacroType {
  // A type is chosen only if its macro then means just what each definition did. `mayBeAbsent`
  // prefers a flag to the number 1.
  MacroType(const std::string& name, const std::vector<MacroOption>& definitions, bool mayBeAbsent);

  [[nodiscard]] std::string jsonOf(const MacroOption& definition) const;

  Type type = Type::kToken;
  Strings choices;  // Of an enum, which emits them as tokens.
  bool isVolatile = false;
  bool isValid = true;
};

}  // namespace kflags
