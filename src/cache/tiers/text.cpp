#include "tiers/tier.h"

namespace kflags {
namespace {

class TextTier : public Tier {
 public:
  [[nodiscard]] TierKind kind() const override { return TierKind::kText; }

  bool find(IndexSearch& search) const override {
    UnitState* unit = search.preprocessed;
    if (unit == nullptr || !unit->text) return false;
    const auto holds = [&](const CompileRecord& record) {
      const std::string messages = search.index.messagesOf(record);
      // After an edit, a message could quote a line that now reads otherwise.
      return record.text == unit->text->forMessages(messages) &&
             (record.contents == unit->contents ||
              record.quotedLines == quotedLinesOf(search, *unit, messages)) &&
             search.offer(*unit, record);
    };
    const Digest filesId = HeaderSet::filesIdOf(unit->inputs);
    return std::ranges::any_of(search.index.sets, [&](const HeaderSet& set) {
      return set.filesId == filesId && std::ranges::any_of(set.records, holds);
    });
  }

  void prove(IndexSearch& search, const UnitState& unit, const std::string& messages,
             CompileRecord& record) const override {
    if (unit.text) record.text = unit.text->forMessages(messages);
    record.quotedLines = quotedLinesOf(search, unit, messages);
  }

 private:
  static Digest quotedLinesOf(IndexSearch& search, const UnitState& unit,
                              const std::string& messages) {
    if (messages.empty()) return {};
    return search.services.walks.quotedLines(search.setup, unit.inputs, messages);
  }
};

}  // namespace

const Tier& textTier() {
  static const TextTier kTier;
  return kTier;
}

}  // namespace kflags
