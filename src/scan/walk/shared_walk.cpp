#include "shared_walk.h"

namespace kflags {
namespace {

// Pointers are places in `states` and `texts`. A state comes after those that it points to, and the
// first places are those of ownStates().
struct FlatWalk {
  struct State {
    Truth isDefined = Truth::kFalse;
    std::vector<uint32_t> texts;
    bool mayBeForeign = false;
    uint64_t hash = 0;
    uint32_t saved = 0;
    uint32_t below = 0;

    static auto fields(auto& self) {
      return std::tie(self.isDefined, self.texts, self.mayBeForeign, self.hash, self.saved,
                      self.below);
    }
  };
  struct Change {
    WordId name;
    uint32_t before;
    uint32_t after;
    uint64_t moment;
  };

  std::vector<MacroText> texts;
  std::vector<State> states;
  std::vector<Change> changes;

  static auto fields(auto& self) { return std::tie(self.texts, self.states, self.changes); }
};

std::vector<MacroStatePtr> ownStates() { return {nullptr, undefinedState(), foreignState()}; }

auto plainFields(auto& walk) {
  return std::tie(walk.questions, walk.changesHash, walk.moment, walk.result.whole,
                  walk.result.sureCode, walk.result.mayChangeSwitch);
}

class Flattener {
 public:
  explicit Flattener(const SharedWalk& walk) {
    for (const MacroStatePtr& state : ownStates()) states_.emplace(state.get(), states_.size());
    for (const MacroTable::Change& change : walk.changes) {
      flat.changes.push_back(
          {change.name, placeOf(change.before.get()), placeOf(change.after.get()), change.moment});
    }
  }

  FlatWalk flat;

 private:
  uint32_t placeOf(const MacroState* state) {
    if (const auto known = states_.find(state); known != states_.end()) return known->second;
    FlatWalk::State made{state->isDefined,
                         {},
                         state->mayBeForeign,
                         state->hash,
                         placeOf(state->saved.get()),
                         placeOf(state->below.get())};
    for (const auto& text : state->texts) {
      const auto [place, isNew] = texts_.try_emplace(text.get(), texts_.size());
      if (isNew) flat.texts.push_back(*text);
      made.texts.push_back(place->second);
    }
    flat.states.push_back(std::move(made));
    return states_.emplace(state, states_.size()).first->second;
  }

  std::unordered_map<const MacroState*, uint32_t> states_;
  std::unordered_map<const MacroText*, uint32_t> texts_;
};

}  // namespace

std::string encodeWalk(const SharedWalk& walk) {
  return std::apply([&](const auto&... field) { return encode(Flattener(walk).flat, field...); },
                    plainFields(walk));
}

// The store's checksum vouches for the places.
std::shared_ptr<const SharedWalk> decodeWalk(std::string_view bytes) {
  const auto flat = std::make_shared<FlatWalk>();
  auto walk = std::make_shared<SharedWalk>();
  const auto decodeAll = [&](auto&... field) { return (decodeFrom(bytes, field) && ...); };
  if (!decodeAll(*flat) || !std::apply(decodeAll, plainFields(*walk))) return nullptr;
  std::vector<MacroStatePtr> states = ownStates();
  for (const FlatWalk::State& one : flat->states) {
    MacroState state{one.isDefined,       {}, one.mayBeForeign, one.hash, states.at(one.saved),
                     states.at(one.below)};
    for (const uint32_t text : one.texts) state.texts.emplace_back(flat, &flat->texts.at(text));
    states.push_back(std::make_shared<MacroState>(std::move(state)));
  }
  walk->changes.reserve(flat->changes.size());
  for (const FlatWalk::Change& change : flat->changes) {
    walk->changes.push_back({change.name, states.at(change.before), states.at(change.after),
                             static_cast<uint32_t>(change.moment)});
  }
  return walk;
}

}  // namespace kflags
