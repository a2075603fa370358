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

// The table has a change of this name once the project may have had a `#pragma GCC target`.
constexpr std::string_view kTargetMark = "pragma target";

// The name under which the table notes something of a macro's stack.
std::string stackPart(WordId macro, std::string_view part) { return strf("{} {}", macro, part); }

}  // namespace

const MacroChange* MacroTable::find(WordId name) const {
  const auto found = latest_.find(name);
  return found != latest_.end() ? found->second : nullptr;
}

bool MacroTable::installedHeaderMayChange(WordId name, std::string_view spelling) const {
  return installed.changes(name) || (dependsOnTarget(spelling) && mayHaveTarget());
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

std::optional<size_t> MacroTable::stackDepth(WordId name) const {
  const MacroState& depth = lookUp(stackPart(name, "depth"));
  if (depth.isDefined == Truth::kFalse) return 0;
  return depth.text.empty() ? std::nullopt : std::optional<size_t>(std::stoull(depth.text));
}

void MacroTable::setStackDepth(WordId name, std::optional<size_t> depth) {
  if (depth == stackDepth(name)) return;
  const std::string text = depth ? std::to_string(*depth) : "";
  set(stackPart(name, "depth"),
      depth == 0 ? MacroState()
                 : MacroState{.isDefined = Truth::kTrue, .hash = hashOf(text), .text = text});
}

const MacroChange* MacroTable::pushedStates(WordId name) const {
  return find(hash64(stackPart(name, "pushed")));
}

void MacroTable::notePushedState(WordId name) {
  const std::string spelling = stackPart(name, "pushed");
  const MacroChange* latest = find(name);
  set(spelling, lookUp(spelling).orElse(latest != nullptr ? latest->state : MacroState()));
}

void MacroTable::push(const std::string& spelling) {
  const WordId name = hash64(spelling);
  notePushedState(name);
  const std::optional<size_t> depth = stackDepth(name);
  if (!depth) return;
  set(stackPart(name, std::to_string(*depth)), lookUp(spelling));
  setStackDepth(name, *depth + 1);
}

void MacroTable::pop(const std::string& spelling) {
  const WordId name = hash64(spelling);
  const size_t depth = stackDepth(name).value_or(0);
  if (depth == 0) return mayPop(name);
  const MacroState& saved = lookUp(stackPart(name, std::to_string(depth - 1)));
  // A `#pragma GCC target` since the push does not show in the saved state.
  set(spelling, mayHaveTarget() && dependsOnTarget(spelling) ? saved.orElse({}) : saved);
  setStackDepth(name, depth - 1);
}

void MacroTable::mayPush(WordId name) {
  notePushedState(name);
  setStackDepth(name, std::nullopt);
}

void MacroTable::mayPop(WordId name) {
  if (stackDepth(name) == 0 && !std::ranges::binary_search(installed.poppedMacros, name)) return;
  setStackDepth(name, std::nullopt);
  // If the project has never changed the macro, each pushed state is one that it may have anyway.
  if (const MacroChange* latest = find(name))
    set(latest->spelling, latest->state.orElse(lookUp(stackPart(name, "pushed"))));
}

bool MacroTable::mayHaveTarget() const {
  return installed.setsTarget || find(hash64(kTargetMark)) != nullptr;
}

void MacroTable::changeTarget() {
  set(kTargetMark, {});
  // NOLINTNEXTLINE(modernize-loop-convert): the log grows in this loop.
  for (size_t i = 0, end = log_.size(); i < end; ++i) {
    const MacroChange& change = *log_[i];
    if (dependsOnTarget(change.spelling) && find(change.name) == &change)
      set(change.spelling, change.state.orElse({}));
  }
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
