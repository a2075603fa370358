#include "branches.h"

namespace kflags {

void Branches::endBranch() {
  ++count_;
  for (Outcomes& outcomes : outcomes_) outcomes.after.push_back(outcomes.before);
  for (size_t i = mark_; i < table_.log().size(); ++i) {
    const MacroTable::Change& change = table_.log()[i];
    const auto [place, isNew] = places_.try_emplace(change.name, outcomes_.size());
    if (isNew) outcomes_.push_back({change.name, change.before, {count_, change.before}});
    outcomes_[place->second].after.back() = change.after;
  }
  for (const Outcomes& outcomes : outcomes_) {
    if (outcomes.after.back() != outcomes.before)
      table_.set(outcomes.name, outcomes.after.back(), outcomes.before);
  }
  mark_ = table_.log().size();
}

void Branches::join(WordId guard) {
  for (const auto& [name, before, after] : outcomes_) {
    const auto isAsFirst = [&first = after[0]](const MacroStatePtr& one) {
      return one->hash == first->hash && !one->mayBeForeign;
    };
    if (std::ranges::all_of(after, isAsFirst)) {
      table_.set(name, before, after[0]);
      continue;
    }
    MacroState joined{.isDefined = after[0]->isDefined, .hash = identity_};
    for (const MacroStatePtr& one : after) {
      if (one->isDefined != joined.isDefined && name != guard) joined.isDefined = Truth::kUnknown;
      for (const auto& text : one->texts) {
        const auto isSame = [&](const auto& other) { return other->hash == text->hash; };
        if (std::ranges::none_of(joined.texts, isSame)) joined.texts.push_back(text);
      }
      joined.mayBeForeign = joined.mayBeForeign || one->mayBeForeign;
      joined.hash = hashPair(joined.hash, one->hash);
    }
    if (name == guard && joined.isDefined != Truth::kTrue) joined.isDefined = Truth::kUnknown;
    table_.set(name, before, std::make_shared<MacroState>(std::move(joined)));
  }
}

}  // namespace kflags
