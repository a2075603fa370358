// What an ELF object or shared library defines for the rest of a link.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "kflags/support/hash.h"

namespace kflags {

struct DefinedSymbol {
  bool isWeak;     // As an inline function, a template or an inline variable is.
  bool isVisible;  // Outside its shared library or program.
  // Hash of its bytes and of the names that they refer to. Nothing for a function's static
  // variable, or if it refers to something that has no name outside the object.
  std::optional<Digest> code = {};
};
using DefinedSymbols = std::map<std::string, DefinedSymbol>;

// Nothing if the object is no ELF file, or is for link-time optimisation.
std::optional<DefinedSymbols> symbolsOfObject(std::string_view bytes);

// Both are empty for a DLL, which shares no symbol by its name alone.
struct LibrarySymbols {
  explicit LibrarySymbols(std::string_view bytes);

  std::set<std::string> exported;
  std::set<std::string> lookedUp;  // The loader chooses the definition that the library uses.
};

}  // namespace kflags
