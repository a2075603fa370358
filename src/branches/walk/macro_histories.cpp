#include "walk/macro_histories.h"

namespace kflags {

const Meanings& MacroHistory::meanings() const {
  if (resolved) return *resolved;
  Meanings all;
  Formula rest = always();
  const MacroHistory* last = this;
  for (; last->meaning == nullptr && !last->resolved && !rest.isFalse(); last = last->ifFalse) {
    all.add(last->ifTrue->meanings(), rest & last->test);
    rest = rest.without(last->test);
  }
  last->resolved ? all.add(*last->resolved, rest) : all.add(last->meaning, rest);
  resolved = std::make_unique<const Meanings>(std::move(all));
  return *resolved;
}

size_t MacroHistories::ChoiceHash::operator()(const ChoiceKey& key) const {
  const std::hash<const MacroHistory*> addressHash;
  return hashPair(hashPair(std::get<0>(key), addressHash(std::get<1>(key))),
                  addressHash(std::get<2>(key)));
}

const MacroHistory* MacroHistories::plain(MacroMeaning meaning) {
  return &plain_.emplace_back(MacroHistory{&meanings_.emplace_back(std::move(meaning))});
}

const MacroHistory* MacroHistories::defined(Tokens operands) {
  const MacroHistory*& known = bySpelling_[spellingOf(operands)];
  if (known == nullptr) known = plain({MacroMeaning::Kind::kTokens, nullptr, MacroParts(operands)});
  return known;
}

const MacroHistory* MacroHistories::defined(const std::string& operands) {
  if (const auto known = bySpelling_.find(operands); known != bySpelling_.end())
    return known->second;
  return defined(texts_.emplace_back(outlineOf(operands, Layout::kDrop)).tokens);
}

const MacroHistory* MacroHistories::number(const Term* value) {
  const MacroHistory*& known = bySpelling_[value->key];
  if (known == nullptr) known = plain({MacroMeaning::Kind::kNumber, value});
  return known;
}

const MacroHistory* MacroHistories::choice(const Formula& test, const MacroHistory* ifTrue,
                                           const MacroHistory* ifFalse) {
  if (test.isTrue() || ifTrue == ifFalse) return ifTrue;
  if (test.isFalse()) return ifFalse;
  const auto [entry, isNew] = choices_.try_emplace({test.id(), ifTrue, ifFalse});
  if (isNew) entry->second = {nullptr, test, ifTrue, ifFalse};
  return &entry->second;
}

}  // namespace kflags
