// A host unit as it was when it was compiled, from the copies that the store has of its files.
//
// A host compiler leaves no preprocessed text, and to make that text for every compile would slow a
// cold build. So it is made only once a later state of the unit needs it for a comparison.
#pragma once

#include <map>

#include "unit/unit_services.h"
#include "unit/unit_snapshot.h"

namespace kflags {

class EarlierUnit {
 public:
  // `present` has the same files as the set. Nothing if the store lacks a part of the earlier unit.
  static std::optional<EarlierUnit> load(const HeaderSet& set, const CompileRecord& record,
                                         const UnitState& present, const CompileSetup& setup,
                                         UnitServices& services);

  // False if an edit has changed or moved code that the present text has. This starts no process.
  [[nodiscard]] bool mayHaveTextOf(const UnitState& present) const;

  // Runs the preprocessor on a copy of the unit's files. Nothing if that did not read just what the
  // compile read.
  [[nodiscard]] std::optional<TextProof> preprocess(const Runner& runner) const;

 private:
  class Tree;

  EarlierUnit(const CompileSetup& setup, UnitServices& services, UnitSnapshot snapshot,
              Inputs inputs)
      : setup_(setup),
        services_(services),
        snapshot_(std::move(snapshot)),
        inputs_(std::move(inputs)) {}

  [[nodiscard]] std::string pathOf(const InputFile& file) const;
  [[nodiscard]] const Outline& outlineOf(const InputFile& file) const;
  [[nodiscard]] bool fill(Tree& tree) const;
  [[nodiscard]] Strings commandIn(const Tree& tree, const std::string& scratch) const;
  [[nodiscard]] bool wasReadWhole(const Strings& listed, const Tree& tree) const;

  struct EditedFile {
    std::string bytes;
    Outline outline;
  };

  const CompileSetup& setup_;
  UnitServices& services_;
  UnitSnapshot snapshot_;
  Inputs inputs_;
  std::map<std::string, EditedFile> edited_;  // By their portable paths.
};

}  // namespace kflags
