// Gives the objects of one set of values their own copies of some inline functions and templates,
// by renaming those symbols.
#pragma once

#include <functional>
#include <set>
#include <span>

#include "kflags/support/text.h"

namespace kflags {

using SymbolNames = std::set<std::string, std::less<>>;

// Adds to `names` what has to be renamed with them: the rest of their COMDAT groups, and each weak
// symbol that refers to one of them and for which `hasTwin` holds. False if renaming may be wrong,
// as for a variable that can change, or for an object that kflags cannot read.
bool completeRenaming(std::span<const std::string> objects, SymbolNames& names,
                      const std::function<bool(std::string_view name)>& hasTwin);

// The object, with `suffix` after each of these names that it defines or uses.
std::string withOwnCopies(std::string_view object, const SymbolNames& names,
                          std::string_view suffix);

// Whether the object uses this symbol without defining it.
bool needsSymbol(std::string_view object, std::string_view name);

}  // namespace kflags
