#include "macro_table.h"

namespace kflags {
namespace {

constexpr uint64_t kUndefinedHash = 1;
constexpr uint64_t kYieldedHash = 2;

WordId stackOf(WordId name) { return hashPair(name, 0); }

}  // namespace

const MacroStatePtr& undefinedState() {
  static const MacroStatePtr kState = std::make_shared<MacroState>();
  return kState;
}

const MacroStatePtr& foreignState() {
  static const MacroStatePtr kState =
      std::make_shared<MacroState>(MacroState{.isDefined = Truth::kUnknown, .mayBeForeign = true});
  return kState;
}

const MacroStatePtr* MacroTable::find(WordId name) const {
  const auto found = states_.find(name);
  return found != states_.end() ? &found->second : nullptr;
}

const MacroStatePtr& MacroTable::lookUp(WordId name, std::string_view spelling) const {
  if (const MacroStatePtr* state = find(name)) return *state;
  const ToolchainWords::Word* foreign = toolchain_.find(name);
  if (foreign != nullptr && foreign->isChanged()) return foreignState();
  const StartingWords::Word* word = starting_.find(name);
  if (word != nullptr && word->isMacro()) return starting_.stateOf(*word);
  const bool isSwitch = word != nullptr && word->isSymbol && !spelling.starts_with('_');
  return !isSwitch && starting_.mayBePredefined(spelling) ? foreignState() : undefinedState();
}

bool MacroTable::isUnheardOf(const MacroText& macro) const {
  return starting_.knowsNoMacros() && !macro.spelling.starts_with('_') &&
         find(macro.name) == nullptr && toolchain_.find(macro.name) == nullptr &&
         starting_.find(macro.name) == nullptr;
}

void MacroTable::set(WordId name, const MacroStatePtr& before, const MacroStatePtr& after) {
  log_.push_back({name, before, after, moment});
  const bool isNew = states_.insert_or_assign(name, log_.back().after).second;
  if (isNew && toolchain_.find(name) != nullptr) exposed_.push_back(name);
  ++steps;
}

void MacroTable::define(const std::shared_ptr<const MacroText>& text) {
  set(text->name, lookUp(text->name, text->spelling),
      std::make_shared<MacroState>(MacroState{Truth::kTrue, {text}, false, text->hash}));
}

void MacroTable::undefine(const MacroText& text) {
  const MacroStatePtr& before = lookUp(text.name, text.spelling);
  if (before->isSurelyUndefined()) return;
  const StartingWords::Word* word = starting_.find(text.name);
  const bool startedUndefined = toolchain_.find(text.name) == nullptr &&
                                (word == nullptr || !word->isMacro()) &&
                                !starting_.mayBePredefined(text.spelling);
  set(text.name, before,
      startedUndefined ? undefinedState()
                       : std::make_shared<MacroState>(MacroState{.hash = kUndefinedHash}));
}

void MacroTable::mark(WordId name, const std::string& note) {
  auto text = std::make_shared<MacroText>();
  text->spelling = note;
  text->hash = hash64(note);
  const MacroStatePtr* before = find(name);
  set(name, before != nullptr ? *before : undefinedState(),
      std::make_shared<MacroState>(MacroState{Truth::kTrue, {text}, false, text->hash}));
}

void MacroTable::push(const std::string& spelling) {
  const WordId name = hash64(spelling);
  const MacroStatePtr* found = find(stackOf(name));
  const MacroStatePtr stack = found != nullptr ? *found : undefinedState();
  const MacroStatePtr& saved = lookUp(name, spelling);
  set(stackOf(name), stack,
      std::make_shared<MacroState>(MacroState{.isDefined = Truth::kTrue,
                                              .hash = hashPair(stack->hash, saved->hash),
                                              .saved = saved,
                                              .below = stack}));
}

bool MacroTable::pop(const std::string& spelling) {
  const WordId name = hash64(spelling);
  const MacroStatePtr* found = find(stackOf(name));
  if (found == nullptr || !(*found)->saved) return false;
  const MacroStatePtr stack = *found;
  set(name, lookUp(name, spelling), stack->saved);
  set(stackOf(name), stack, stack->below);
  return true;
}

// The walk has hashed what the header read, and that decides what it leaves.
void MacroTable::yieldToToolchain() {
  for (const WordId name : exposed_) {
    const MacroStatePtr before = states_.at(name);
    if (!toolchain_.find(name)->isChanged() || before == foreignState() ||
        before->hash == kYieldedHash) {
      continue;
    }
    set(name, before,
        std::make_shared<MacroState>(
            MacroState{Truth::kUnknown, before->texts, true, kYieldedHash}));
  }
}

unsigned MacroTable::expandForeign(WordId word, std::vector<WordId>& pending) const {
  unsigned traits = 0;
  if (const ToolchainWords::Word* foreign = toolchain_.find(word)) {
    toolchain_.forEachDefinition(*foreign, [&](const ToolchainWords::Macro& macro) {
      const std::span<const WordId> words = toolchain_.wordsOf(macro);
      pending.insert(pending.end(), words.begin(), words.end());
      if (macro.pastes != 0) traits |= kPastes;
    });
  }
  const StartingWords::Word* known = starting_.find(word);
  if (known == nullptr || !known->isMacro()) return traits;
  for (const auto& text : starting_.stateOf(*known)->texts) {
    pending.insert(pending.end(), text->words.begin(), text->words.end());
    pending.insert(pending.end(), text->quotedWords.begin(), text->quotedWords.end());
    traits |= traitsOf(*text);
  }
  return traits;
}

MacroTable::Meaning MacroTable::follow(std::vector<WordId> pending,
                                       std::unordered_set<WordId>& reached, Quoted quoted) {
  Meaning meaning;
  while (!pending.empty()) {
    const WordId word = pending.back();
    pending.pop_back();
    ++steps;
    if (!reached.insert(word).second) continue;
    if (const StartingWords::Word* known = starting_.find(word)) {
      meaning.hash += known->declaration;
      meaning.traits |= known->traits;
      if (known->isMacro() && !known->spelling.starts_with('_')) meaning.traits |= kReadsProject;
    }
    const MacroStatePtr* found = find(word);
    const MacroState* state = found != nullptr && (*found)->hash != 0 ? found->get() : nullptr;
    if (state == nullptr || state->mayBeForeign) meaning.traits |= expandForeign(word, pending);
    if (state == nullptr) continue;
    meaning.hash += hashPair(word, state->hash);
    for (const auto& text : state->texts) {
      pending.insert(pending.end(), text->words.begin(), text->words.end());
      if (quoted == Quoted::kFollow)
        pending.insert(pending.end(), text->quotedWords.begin(), text->quotedWords.end());
      meaning.traits |= traitsOf(*text) | kReadsProject;
    }
  }
  return meaning;
}

MacroTable::Meaning MacroTable::meaningOf(WordId word) {
  if (find(word) == nullptr && starting_.find(word) == nullptr) {
    const ToolchainWords::Word* foreign = toolchain_.find(word);
    if (foreign == nullptr || foreign->lastMacro == 0) return {};
  }
  const auto [entry, isNew] = meanings_.try_emplace(word);
  if (isNew || entry->second.first != log_.size()) {
    std::unordered_set<WordId> reached;
    entry->second = {log_.size(), follow({word}, reached, Quoted::kSkip)};
  }
  return entry->second.second;
}

MacroTable::Meaning MacroTable::meaningWithStrings(std::vector<WordId> words,
                                                   std::unordered_set<WordId>& reached) {
  return follow(std::move(words), reached, Quoted::kFollow);
}

}  // namespace kflags
