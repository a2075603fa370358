#include "walk/unnamed_reads.h"

#include "walk/pragmas.h"

namespace kflags {
namespace {

// Every state that the macros had before the last reader of one kind.
class History {
 public:
  History(const MacroTable& table, uint32_t ReaderCounts::*count) : table_(table), count_(count) {
    for (const MacroChange* change : table.log()) {
      if (change->readers.*count == table.readers.*count) break;
      std::vector<const MacroChange*>& changes = changes_[change->name];
      if (changes.empty()) names.push_back({change->name, change->spelling});
      // No reader sees a state that is replaced before the next reader.
      if (!changes.empty() && changes.back()->readers.*count == change->readers.*count)
        changes.pop_back();
      changes.push_back(change);
    }
    for (const auto& [id, word] : table.starting.all()) {
      if (!changes_.contains(id) && !word.isTypeOrNumber) names.push_back({id, word.spelling});
    }
    std::ranges::sort(names, {}, &MacroName::id);
  }

  // As an Expand, by the definitions of the project and of its -D options.
  unsigned expandOwn(WordId word, std::vector<WordId>& words) const {
    unsigned traits = 0;
    for (const MacroChange* change : changesOf(word))
      traits |= change->state.expand(words, Quoted::kFollow);
    const StartingWords::Word* known = table_.starting.find(word);
    if (known != nullptr && !known->isTypeOrNumber)
      traits |= known->macro.expand(words, Quoted::kFollow);
    return traits;
  }

  [[nodiscard]] std::vector<MacroName> namesWithInstalled() const {
    std::vector<MacroName> all = names;
    for (const InstalledWords::Macro& macro : table_.installed.macros) {
      if (all.back().id != macro.name)
        all.push_back({macro.name, std::string_view(table_.installed.spellings)
                                       .substr(macro.firstLetter, macro.letterCount)});
    }
    return all;
  }

  void write(Trace& trace, const std::function<bool(WordId)>& isRead) const {
    for (const auto& [id, spelling] : names) {
      const StartingWords::Word* known = table_.starting.find(id);
      const bool isConstant = known != nullptr && known->isConstant();
      if ((!isConstant && !changes_.contains(id)) || !isRead(id)) continue;
      if (isConstant) trace.add(Event::kConstant, spelling, known->symbol->declaration);
      Digest previous;
      for (const MacroChange* change : changesOf(id)) {
        const MacroState& state = change->state;
        if (state.hash != Digest()) trace.addPlace(Event::kMacro, spelling, state.place);
        if (state.hash != previous)
          trace.add(Event::kState, spelling, digestOf(state.hash, change->readers.*count_));
        previous = state.hash;
      }
    }
    trace.add(Event::kFileEnd);
  }

  std::vector<MacroName> names;  // Of the project's macros and of the starting words.
  const Expand expand = [this](WordId word, std::vector<WordId>& words) {
    return expandOwn(word, words) | table_.expandFromOutside(word, words);
  };

 private:
  [[nodiscard]] std::span<const MacroChange* const> changesOf(WordId name) const {
    const auto found = changes_.find(name);
    return found != changes_.end() ? found->second : std::span<const MacroChange* const>();
  }

  const MacroTable& table_;
  uint32_t ReaderCounts::*count_;
  std::unordered_map<WordId, std::vector<const MacroChange*>> changes_;
};

void addPastedReads(Trace& trace, const MacroTable& table, TraceSummary unit) {
  const History history(table, &ReaderCounts::pasteCount);
  PastedWords pasted(std::move(unit.pastedWords), history.expand);
  // The trace has seen to the traits of the macros that the calls name outright.
  WordSet reached;
  const unsigned traits = reach(pasted.addJoined(history.namesWithInstalled(), history.expand),
                                reached, history.expand);
  if ((traits & kUnbalances) != 0) throw Obstacle{"may paste a macro with unpaired parentheses"};
  if ((traits & kMakesPragma) != 0) refuseOddPragma(pasted.pieces, table);
  if (std::ranges::any_of(kCallersLineNames,
                          [&](std::string_view name) { return pasted.canJoin(name); }))
    trace.add(Event::kContent, unit.places);
  if ((traits & kReadsLine) != 0) trace.add(Event::kContent, unit.pastingPlaces);
  history.write(trace, [&](WordId word) { return pasted.pieces.contains(word); });
}

void addInstalledReads(Trace& trace, const MacroTable& table) {
  const InstalledWords& installed = table.installed;
  const History history(table, &ReaderCounts::includeCount);
  if (installed.warnsOfText)
    throw Obstacle{"has an installed header that turns on warnings about macros or comments"};
  for (const MacroChange* change : table.log()) {
    if ((change->state.traits & kIsMacro) != 0 &&
        std::ranges::binary_search(installed.poppedMacros, change->name))
      throw Obstacle{"sets a macro that an installed header may bring back"};
  }
  WordSet inHeaderNames;
  reach(installed.headerMacros, inHeaderNames, [&](WordId word, std::vector<WordId>& words) {
    if (history.expandOwn(word, words) != 0)
      throw Obstacle{"sets a macro that names a header for an installed one"};
    return table.expandFromOutside(word, words);
  });

  std::vector<WordId> words;
  unsigned traits = 0;
  for (const MacroName& name : history.names) {
    if (installed.names(name.id)) traits |= history.expandOwn(name.id, words);
  }
  WordSet reached;
  traits |= reach(std::move(words), reached, history.expand);
  if ((traits & kMakesPragma) != 0) refuseOddPragma(reached, table);

  const bool callsOwnPaste = (traits & (kPastes | kMakesPragma)) != 0;
  const InstalledPastes anyWord =
      callsOwnPaste ? pastesOfAnyWord(installed.words, installed.quotedWords) : InstalledPastes();
  const PastedWords pasted(
      callsOwnPaste ? anyWord : installed.pastes, history.names,
      [&] { return history.namesWithInstalled(); }, history.expand);
  history.write(trace, [&](WordId word) {
    return installed.names(word) || reached.contains(word) || pasted.pieces.contains(word);
  });
}

}  // namespace

void addUnnamedReads(Trace& trace, const MacroTable& table) {
  if (table.readers.pasteCount > 0) addPastedReads(trace, table, trace.summary());
  addInstalledReads(trace, table);
}

}  // namespace kflags
