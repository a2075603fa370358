// The project's files, the switches and the command as they were when an object was compiled or
// reused. Only a later miss needs these, so they are local entries and no part of the index.
#pragma once

#include "kflags/cache/store.h"
#include "unit/unit_state.h"

namespace kflags {

struct UnitSnapshot {
  UnitSnapshot() = default;
  UnitSnapshot(const UnitState& unit, const CompileSetup& setup);

  static LocalKey<UnitSnapshot> keyOf(const Digest& setId, const CompileRecord& record) {
    return LocalKey<UnitSnapshot>::of("snapshot", setId, record.contents, record.values);
  }

  // The set's inputs, with the hashes that the project's files had. Nothing if the two do not fit.
  [[nodiscard]] std::optional<Inputs> inputsUnder(const HeaderSet& set) const;

  Digest setId;
  std::vector<Digest> contents;  // Of the project's files among the inputs.
  std::vector<Symbol> symbols;   // Those that the unit may read.

  // What it takes to preprocess that unit again. The command is empty if that cannot be done.
  Strings command;  // The compiler and its options, with any response file spelt out.
  Placeholders placeholders;
  Digest configHeader;

  static auto fields(auto& self) {
    return std::tie(self.setId, self.contents, self.symbols, self.command, self.placeholders,
                    self.configHeader);
  }
};

// Keeps a copy of each of the project's files, or of the config header, unless the store has one.
void keepSources(const Inputs& inputs, const CompileSetup& setup, Store& store);
void keepConfigHeader(const CompileSetup& setup, Store& store);

std::optional<std::string> keptSource(const Digest& content, const Store& store);

}  // namespace kflags
