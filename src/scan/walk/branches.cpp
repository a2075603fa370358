#include "walk/branches.h"

namespace kflags {

void Branches::endBranch() {
  std::vector<std::pair<std::string_view, const MacroState*>> changed;
  for (const auto& [change, before] : std::span(table_.undos).subspan(firstUndo_)) {
    Outcomes& outcomes = outcomes_.try_emplace(change->spelling, Outcomes{before}).first->second;
    if (outcomes.after.insert_or_assign(branchCount_, &change->state).second)
      changed.emplace_back(change->spelling, before);
  }
  for (const auto& [spelling, before] : changed) table_.set(spelling, *before);
  table_.undos.resize(firstUndo_);
  ++branchCount_;
}

void Branches::join(std::string_view guard) {
  // A library behind nested undecided conditionals, as Boost can be, has each of its macros joined
  // many times. This weight ends such a walk before it costs a good part of the compile.
  constexpr size_t kStepsPerMacro = 400;
  table_.steps += kStepsPerMacro * outcomes_.size();
  --table_.openBranches;
  for (auto& [spelling, outcomes] : outcomes_) {
    MacroState state = joined(std::move(outcomes), spelling == guard);
    // Each later conditional would copy a long list of words again, so the list becomes a macro of
    // its own, which the state expands to.
    constexpr size_t kMostWords = 64;
    if (state.text.empty() && state.hash != Digest() && !has(spelling, " ") &&
        state.words.size() + state.quotedWords.size() > kMostWords) {
      const std::string listName = strf("{} words {}", spelling, state.hash.hex());
      table_.set(listName, state);
      state.words = {hash64(listName)};
      state.quotedWords.clear();
    }
    table_.set(spelling, std::move(state));
  }
}

MacroState Branches::joined(Outcomes outcomes, bool isGuard) const {
  // One more entry stands for all the branches that leave the macro alone.
  if (outcomes.after.size() < branchCount_) outcomes.after[branchCount_] = outcomes.before;
  const MacroState& first = *outcomes.after.begin()->second;
  MacroState state{.isDefined = first.isDefined};
  std::string hashes = identity_;
  std::string places;
  bool areAlike = true;
  for (const auto& [branch, one] : outcomes.after) {
    areAlike = areAlike && one->hash == first.hash && !one->mayComeFromOutside;
    if (one->isDefined != first.isDefined && !(isGuard && first.isDefined == Truth::kTrue))
      state.isDefined = Truth::kUnknown;
    state.mergeWith(*one);
    hashes += encode(branch, one->hash);
    places += encode(branch, one->place);
  }
  state.hash = hashOf(hashes);
  if (areAlike) state = first;
  state.place = hashOf(places);
  sortUnique(state.words);
  sortUnique(state.quotedWords);
  return state;
}

}  // namespace kflags
