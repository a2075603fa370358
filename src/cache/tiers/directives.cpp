#include "tiers/tier.h"

namespace kflags {
namespace {

class DirectiveTier : public Tier {
 public:
  [[nodiscard]] TierKind kind() const override { return TierKind::kDirectives; }

  bool find(IndexSearch& search) const override {
    // A walk under the wrong set of headers soon stops, so only the other walks count.
    size_t walksLeft = IndexSearch::kMostSetsTried;
    for (const HeaderSet& set : search.index.sets) {
      UnitState* unit = search.stateUnder(set);
      if (unit == nullptr) continue;
      unit->fingerprint = search.services.walks.walk(search.setup, unit->inputs);
      if (offerSameDirectives(search, set, *unit)) return true;
      if (unit->fingerprint && !unit->fingerprint->readsOtherFiles && --walksLeft == 0) break;
    }
    return false;
  }

  void prove(IndexSearch& search, const UnitState& unit, const std::string& messages,
             CompileRecord& record) const override {
    if (!unit.fingerprint) return;
    if (unit.wasWalked()) {
      record.directives = proofOf(unit, *unit.fingerprint);
      record.certainCode = unit.fingerprint->certainCode;
    } else {
      record.coarseDirectives = coarseProofOf(search, unit);
      if (record.coarseDirectives == Digest()) return;
    }
    record.quotedPlaces = quotedPlacesOf(search, unit, messages);
  }

 private:
  static Digest proofOf(const UnitState& unit, const Fingerprint& fingerprint) {
    return fingerprint.includesCopy ? digestOf(fingerprint.whole, unit.copies) : fingerprint.whole;
  }

  static Digest coarseProofOf(IndexSearch& search, const UnitState& unit) {
    if (unit.coarseDirectives) return *unit.coarseDirectives;
    const Digest lines = search.services.walks.coarseFingerprint(
        search.setup, unit.inputs, search.services.scansOf(search.setup, unit.inputs));
    return lines == Digest() ? lines : digestOf(lines, unit.copies);
  }

  static Digest quotedPlacesOf(IndexSearch& search, const UnitState& unit,
                               const std::string& messages) {
    if (messages.empty() || !unit.fingerprint) return {};
    return digestOf(unit.fingerprint->places,
                    search.services.walks.quotedLines(search.setup, unit.inputs, messages));
  }

  static bool offerSameDirectives(IndexSearch& search, const HeaderSet& set, UnitState& unit) {
    if (!unit.fingerprint) return false;
    const auto proof =
        unit.wasWalked() ? &CompileRecord::directives : &CompileRecord::coarseDirectives;
    const auto hasProof = [&](const CompileRecord& record) { return record.*proof != Digest(); };
    if (std::ranges::none_of(set.records, hasProof)) return false;
    const Digest whole = unit.wasWalked()
                             ? proofOf(unit, *unit.fingerprint)
                             : unit.coarseDirectives.emplace(coarseProofOf(search, unit));
    std::unordered_map<uint64_t, Digest> knownPlaces;  // By the messages.
    return std::ranges::any_of(set.records, [&](const CompileRecord& record) {
      if (!hasProof(record) || record.*proof != whole) return false;
      const auto [quotedPlaces, isNew] = knownPlaces.try_emplace(record.messages.low);
      if (isNew)
        quotedPlaces->second = quotedPlacesOf(search, unit, search.index.messagesOf(record));
      return record.quotedPlaces == quotedPlaces->second && search.offer(unit, record);
    });
  }
};

}  // namespace

const Tier& directiveTier() {
  static const DirectiveTier kTier;
  return kTier;
}

}  // namespace kflags
