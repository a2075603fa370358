#include "tiers/tier.h"

namespace kflags {
namespace {

// Offers the record if the project's files are unchanged.
bool offerIfSameFiles(IndexSearch& search, const HeaderSet& set, const CompileRecord& record,
                      const SymbolsRead& read) {
  UnitState* unit = search.stateUnder(set);
  if (unit == nullptr || unit->inputs.needsText || record.contents != unit->contents) return false;
  if (read.isScanned) unit->symbolsRead = read;
  return search.offer(*unit, record);
}

class NamesTier : public Tier {
 public:
  [[nodiscard]] TierKind kind() const override { return TierKind::kNames; }

  bool find(IndexSearch& search) const override {
    for (const SymbolsRead& read : search.index.symbolSets) {
      if (read.namesKey != search.setup.switches.symbols.namesKey()) continue;
      const Digest id = read.id();
      const Digest values = search.valuesOf(read);
      for (const HeaderSet& set : search.index.sets) {
        for (const CompileRecord& record : set.records) {
          if (record.symbolsReadId == id && record.values == values &&
              offerIfSameFiles(search, set, record, read))
            return true;
        }
      }
    }
    return false;
  }

  void prove(IndexSearch& search, const UnitState& unit, const std::string& /*messages*/,
             CompileRecord& record) const override {
    if (!unit.symbolsRead) return;
    record.symbolsReadId = unit.symbolsRead->id();
    record.values = search.valuesOf(*unit.symbolsRead);
  }
};

class RescanningNamesTier : public NamesTier {
 public:
  bool find(IndexSearch& search) const override {
    size_t scansLeft = IndexSearch::kMostSetsTried;
    for (const HeaderSet& set : search.index.sets) {
      UnitState* unit = search.stateUnder(set);
      if (unit == nullptr || !search.wasCompiled(*unit) || !search.findsSameFiles(*unit)) continue;
      const SymbolsRead read = search.symbolsReadBy(*unit);
      const Digest values = search.valuesOf(read);
      for (const CompileRecord& record : set.records) {
        if (record.values == values && offerIfSameFiles(search, set, record, read)) return true;
      }
      if (--scansLeft == 0) break;
    }
    return false;
  }
};

}  // namespace

const Tier& namesTier() {
  static const NamesTier kTier;
  return kTier;
}

const Tier& rescanningNamesTier() {
  static const RescanningNamesTier kTier;
  return kTier;
}

}  // namespace kflags
