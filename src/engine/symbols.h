// The names through which host and nvcc code can read a switch, and what each means in a variant.
#pragma once

#include "kflags/emit/definitions.h"
#include "kflags/support/record.h"

namespace kflags {

struct Symbol {
  std::string name;
  std::string definition;   // What the preprocessor makes of the name.
  std::string declaration;  // What the compiler makes of it, if it survives preprocessing.
  std::string owner;        // The switch and its value, only to explain a rebuild.
  std::string shown;

  static auto fields(auto& self) {
    return std::tie(self.name, self.definition, self.declaration, self.owner, self.shown);
  }
};

// Equal if and only if a unit that reads just these symbols cannot tell them apart.
Digest meaningOf(const std::vector<Symbol>& symbols);

// The names and their order depend on the manifest alone, so its variants can share scans.
struct SymbolTable {
  explicit SymbolTable(const Definitions& definitions);

  [[nodiscard]] std::vector<Symbol> select(const std::vector<uint32_t>& indices) const;

  std::vector<Symbol> symbols;

  // For each symbol: its macro, unless sources may change that.
  std::vector<const Macro*> protectedMacros;

  // The #define of each symbol that expands to further tokens, which may be symbols too.
  std::vector<std::pair<uint32_t, std::string>> expansions;

  Digest scanKey;  // Covers all that a scan's result depends on.
};

}  // namespace kflags
