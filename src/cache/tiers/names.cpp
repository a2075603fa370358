#include "tiers/tier.h"

namespace kflags {
namespace {

// Offers the record if the unit has the same files, of which `reading` tells.
bool offerIfSameFiles(IndexSearch& search, const HeaderSet& set, const CompileRecord& record,
                      const Reading& reading) {
  UnitState* unit = search.stateUnder(set);
  if (unit == nullptr || unit->inputs.needsText || record.contents != unit->contents) return false;
  if (reading.isScanned) unit->reading = reading;
  return search.offer(*unit, record);
}

class NamesTier : public Tier {
 public:
  [[nodiscard]] TierKind kind() const override { return TierKind::kNames; }

  bool find(IndexSearch& search) const override {
    for (const Reading& reading : search.index.readings) {
      if (reading.namesKey != search.setup.switches.symbols.namesKey()) continue;
      const Digest id = reading.id();
      const Digest values = search.valuesOf(reading);
      for (const HeaderSet& set : search.index.sets) {
        for (const CompileRecord& record : set.records) {
          if (record.reading == id && record.values == values &&
              offerIfSameFiles(search, set, record, reading))
            return true;
        }
      }
    }
    return false;
  }

  void prove(IndexSearch& search, const UnitState& unit, const std::string& /*messages*/,
             CompileRecord& record) const override {
    if (!unit.reading) return;
    record.reading = unit.reading->id();
    record.values = search.valuesOf(*unit.reading);
  }
};

class RescanningNamesTier : public NamesTier {
 public:
  bool find(IndexSearch& search) const override {
    size_t scansLeft = 8;
    for (const HeaderSet& set : search.index.sets) {
      UnitState* unit = search.stateUnder(set);
      if (unit == nullptr || !search.wasCompiled(*unit) || !search.findsSameFiles(*unit)) continue;
      const Reading reading = search.readingOf(*unit);
      const Digest values = search.valuesOf(reading);
      for (const CompileRecord& record : set.records) {
        if (record.values == values && offerIfSameFiles(search, set, record, reading)) return true;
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
