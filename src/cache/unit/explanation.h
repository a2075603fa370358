// Puts into words why a unit has to be compiled.
#pragma once

#include "unit/index_search.h"

namespace kflags {

// The project's files and the switches as they were when an object was compiled or reused. It is
// needed only to explain a later miss, so it is no part of the index.
struct UnitSnapshot {
  UnitSnapshot() = default;
  UnitSnapshot(const UnitState& unit, const SymbolTable& table);

  static LocalKey<UnitSnapshot> keyOf(const Digest& setId, const CompileRecord& record) {
    return LocalKey<UnitSnapshot>::of("snapshot", setId, record.contents, record.values);
  }

  Digest setId;
  std::vector<Digest> contents;  // Of the project's files among the inputs.
  std::vector<Symbol> symbols;   // Those that the unit may read.

  static auto fields(auto& self) { return std::tie(self.setId, self.contents, self.symbols); }
};

// These two follow a search that has missed. Each is empty if it finds no difference.
std::string changesSince(const UnitSnapshot& before, IndexSearch& search);
std::string changesSince(const std::optional<CompileTrace>& last, IndexSearch& search);

}  // namespace kflags
