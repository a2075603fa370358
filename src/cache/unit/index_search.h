// One search of a unit's index. It works out what the tiers need to know of the unit, once each,
// and decides whether a record that a tier offers can be used.
#pragma once

#include <map>

#include "unit/unit_services.h"
#include "unit/unit_state.h"

namespace kflags {

class IndexSearch {
 public:
  // Puts a record's output in place; false if the store has lost it.
  using Adopter = std::function<bool(const CompileRecord& record)>;

  // For each step that has to read the files under a set of headers.
  static constexpr size_t kMostSetsTried = 8;

  struct Hit {
    TierKind tier;
    UnitState* unit;
    const CompileRecord* record;
    bool needsNoNewRecord;  // The next search will find it as quickly as any could.
  };

  IndexSearch(const CompileSetup& compileSetup, UnitServices& unitServices, UnitIndex unitIndex,
              Adopter adopt);

  // Asks the tiers in turn. If `preprocessed` is set, the others have been asked, and only the text
  // tier is.
  std::optional<Hit> run();

  // A record with the proofs of all tiers. The output's fields are left to the caller.
  CompileRecord recordOf(const UnitState& unit, const std::string& messages);

  // For the tiers.
  bool offer(UnitState& unit, const CompileRecord& record);  // Returns whether it is taken.
  // Null if the set is of other options, if a file is missing, or if an installed header or a data
  // file has changed.
  UnitState* stateUnder(const HeaderSet& set);
  bool findsSameFiles(const UnitState& unit);
  [[nodiscard]] bool wasCompiled(const UnitState& unit) const;  // With these very files.
  const SymbolsRead& symbolsReadBy(UnitState& unit);            // May have to scan the files.
  [[nodiscard]] Digest valuesOf(const SymbolsRead& read) const;

  // After a miss: the states under which the compiler would find the same files, the latest first.
  std::vector<UnitState*> possibleStates();
  // Whether the unit's present files have been compiled with other options for the preprocessor.
  bool wasCompiledWithOtherOptions();
  [[nodiscard]] const HeaderSet* latestSet() const;  // Of these options; null if there is none.

  const CompileSetup& setup;
  UnitServices& services;
  UnitIndex index;
  UnitState* preprocessed = nullptr;    // The unit as the preprocessor has just shown it.
  PathUse pathUse = PathUse::kUnknown;  // Of the unit as it is now.
  // The best verdict on a record of another checkout that would otherwise have been taken.
  std::optional<CheckoutProof::Verdict> refusedCheckout;

 private:
  struct Candidate {
    std::optional<UnitState> unit;
    std::optional<bool> findsSameFiles;
  };

  UnitState* stateWithFilesOf(const HeaderSet& set);
  bool fitsThisCheckout(const UnitState& unit, const CompileRecord& record);
  [[nodiscard]] Digest messageContextOf(const std::string& messages) const;

  Adopter adopt_;
  std::unordered_map<std::string, Candidate> candidates_;  // By the set's id.
  std::optional<Hit> taken_;
};

}  // namespace kflags
