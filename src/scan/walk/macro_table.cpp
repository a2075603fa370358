#include "walk/macro_table.h"

namespace kflags {
namespace {

// The text of a definition has a space, so no definition has one of these hashes.
const Digest& undefinedHash() {
  static const Digest kHash = hashOf("undefined");
  return kHash;
}
const Digest& yieldedHash() {
  static const Digest kHash = hashOf("yielded");
  return kHash;
}

}  // namespace

const MacroChange* MacroTable::find(WordId name) const {
  const auto found = latest_.find(name);
  return found != latest_.end() ? found->second : nullptr;
}

bool MacroTable::installedHeaderMayChange(WordId name, std::string_view spelling) const {
  return installed.changes(name) || (installed.setsTarget && dependsOnTarget(spelling));
}

const MacroState& MacroTable::startingState(WordId name, std::string_view spelling) const {
  static const MacroState kUndefined;
  static const MacroState kFromOutside{.isDefined = Truth::kUnknown, .mayComeFromOutside = true};
  if (has(spelling, " ")) return kUndefined;
  if (installedHeaderMayChange(name, spelling)) return kFromOutside;
  const StartingWords::Word* word = starting.find(name);
  if (word != nullptr && word->isMacro()) return word->macro;
  const bool isSwitch = word != nullptr && word->symbol != nullptr && !spelling.starts_with('_');
  return !isSwitch && starting.mayBePredefined(spelling) ? kFromOutside : kUndefined;
}

const MacroState& MacroTable::lookUp(std::string_view spelling) const {
  const WordId name = hash64(spelling);
  const MacroChange* change = find(name);
  return change != nullptr ? change->state : startingState(name, spelling);
}

void MacroTable::set(std::string_view spelling, MacroState state) {
  steps += state.words.size();
  ownChanges_.push_back({hash64(spelling), std::string(spelling), std::move(state), readers});
  apply(ownChanges_.back());
}

void MacroTable::apply(const MacroChange& change) {
  if (openBranches > 0) undos.push_back({&change, &lookUp(change.spelling)});
  log_.push_back(&change);
  latest_[change.name] = &change;
  ++steps;
}

void MacroTable::undefine(std::string_view spelling) {
  if (lookUp(spelling).isDefined == Truth::kFalse) return;
  const bool startedUndefined =
      startingState(hash64(spelling), spelling).isDefined == Truth::kFalse;
  set(spelling, {.hash = startedUndefined ? Digest() : undefinedHash()});
}

std::optional<size_t> MacroTable::stackDepth(const std::string& spelling) const {
  const MacroState& depth = lookUp(spelling + " depth");
  if (depth.isDefined == Truth::kFalse) return 0;
  return depth.text.empty() ? std::nullopt : std::optional<size_t>(std::stoull(depth.text));
}

void MacroTable::setStackDepth(const std::string& spelling, size_t depth) {
  const std::string text = std::to_string(depth);
  set(spelling + " depth",
      depth == 0 ? MacroState()
                 : MacroState{.isDefined = Truth::kTrue, .hash = hashOf(text), .text = text});
}

bool MacroTable::push(const std::string& spelling) {
  const std::optional<size_t> depth = stackDepth(spelling);
  if (!depth) return false;
  set(strf("{} {}", spelling, *depth), lookUp(spelling));
  setStackDepth(spelling, *depth + 1);
  return true;
}

bool MacroTable::pop(const std::string& spelling) {
  const size_t depth = stackDepth(spelling).value_or(0);
  if (depth == 0) return false;
  set(spelling, lookUp(strf("{} {}", spelling, depth - 1)));
  setStackDepth(spelling, depth - 1);
  return true;
}

// The fingerprint covers what the header reads, which decides what it leaves. So one hash serves
// for all such states. A macro that has not changed since the previous header has yielded already.
void MacroTable::invalidateAfterInstalledHeader() {
  const uint32_t previousCount = readers.includeCount++;
  for (size_t i = log_.size(); i > 0 && log_[i - 1]->readers.includeCount == previousCount; --i) {
    const MacroChange& change = *log_[i - 1];
    if (find(change.name) != &change || !installedHeaderMayChange(change.name, change.spelling) ||
        change.state.hash == Digest() || change.state.hash == yieldedHash())
      continue;
    MacroState state{Truth::kUnknown, true, yieldedHash(), change.state.place};
    state.mergeWith(change.state);
    set(change.spelling, std::move(state));
  }
}

unsigned MacroTable::expand(WordId word, std::vector<WordId>& words, Quoted quoted) {
  ++steps;
  const MacroChange* change = find(word);
  if (change == nullptr || change->state.hash == Digest()) return expandFromOutside(word, words);
  return change->state.expand(words, quoted) |
         (change->state.mayComeFromOutside ? expandFromOutside(word, words) : 0);
}

unsigned MacroTable::expandFromOutside(WordId word, std::vector<WordId>& words) const {
  unsigned traits = 0;
  for (auto macro =
           std::ranges::lower_bound(installed.macros, word, {}, &InstalledWords::Macro::name);
       macro != installed.macros.end() && macro->name == word; ++macro) {
    const auto body = installed.bodies.begin() + macro->firstWord;
    words.insert(words.end(), body, body + macro->wordCount);
    traits |= macro->pastes != 0 ? kIsMacro | kPastes : kIsMacro;
  }
  const StartingWords::Word* known = starting.find(word);
  return known != nullptr ? traits | known->traits | known->macro.expand(words, Quoted::kFollow)
                          : traits;
}

}  // namespace kflags
