// The units that a search for twin symbols compares, and their code, as assembly, under any set of
// values.
#pragma once

#include "kflags/toolchain/assembly_commands.h"
#include "twin_symbols.h"
#include "twins/code_listing.h"

namespace kflags {

// A unit, and the part of the link that holds it.
struct Twin {
  size_t unit;
  const TargetPlan* part;

  bool operator<(const Twin& other) const {
    return std::tie(unit, part) < std::tie(other.unit, other.part);
  }
};

class TwinUnits {
 public:
  explicit TwinUnits(const TwinSearch& search) : search_(search), plan_(search.plan) {}

  [[nodiscard]] const Unit& unitOf(Twin twin) const { return plan_.units[twin.unit]; }
  [[nodiscard]] size_t valuesOf(Twin twin) const {
    return plan_.profiles[unitOf(twin).profile].values;
  }
  [[nodiscard]] const CompileSetup& setupOf(Twin twin) const {
    return search_.setups.of(unitOf(twin).profile);
  }
  [[nodiscard]] Digest keyOf(Twin twin) const {
    return digestOf(search_.units[twin.unit].content, unitOf(twin).output, setupOf(twin).key,
                    setupOf(twin).switches.headerText);
  }
  // Under the unit's own values. Throws if it cannot be compiled to assembly.
  const CodeListing& ownListing(Twin twin);

  // Those of the symbols whose code really depends on the values.
  Strings symbolsThatDependOnValues(Twin a, Twin b, const Strings& symbols);

 private:
  bool dependsOnValues(Twin twin, Twin other, const std::string& symbol);
  [[nodiscard]] Profile profileWith(Twin twin, size_t values) const;
  const std::optional<CodeListing>& listing(Twin twin, size_t values);
  std::optional<CodeListing> compile(const CompileSetup& setup, const std::string& source,
                                     Optimiser optimiser);

  const TwinSearch& search_;
  const Plan& plan_;
  std::map<std::pair<size_t, size_t>, std::optional<CodeListing>> listings_;  // By unit and values.
  std::string failure_;  // What the last compiler printed.
};

}  // namespace kflags
