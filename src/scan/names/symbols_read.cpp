#include "kflags/scan/symbols_read.h"

#include <utility>

#include "names/macro_graph.h"

namespace kflags {

SymbolIndices symbolsRead(const Scans& files, const SymbolTable& table) {
  const Scans scans = withExpansions(files, table);
  MacroGraph graph(scans);
  SymbolIndices pending;
  const auto addFormed = [&](const PastedWords& pasted) {
    for (const uint32_t symbol : table.all()) {
      if (pasted.canForm(table.symbols()[symbol].name)) pending.push_back(symbol);
    }
  };
  addFormed(graph.pastedFrom(graph.pastingCalls(scans)));
  for (const FileScan* file : files) {
    extend(pending, table.mentionedIn(*file));
    if (file->owner == Owner::kProject) continue;
    std::vector<MacroName> own;
    bool callsOwnPaste = false;
    for (const FileScan* scan : scans) {
      for (size_t i = 0; scan->owner == Owner::kProject && i < scan->macros.size(); ++i) {
        const FileScan::MacroBody& macro = scan->macros[i];
        own.push_back({macro.name, macro.spelling});
        callsOwnPaste |= namesWord(*file, macro.name) &&
                         (macro.pastes || std::ranges::any_of(macro.words, [&](WordId word) {
                            return graph.mayPaste(word);
                          }));
      }
    }
    const InstalledPastes anyWord =
        callsOwnPaste ? pastesOfAnyWord(file->words, file->quotedWords) : InstalledPastes();
    addFormed({callsOwnPaste ? anyWord : file->pastes, own, [&] { return graph.names(); },
               graph.expand()});
  }

  // A symbol's expansion may name further symbols.
  std::vector<SymbolIndices> mentions(table.symbols().size());
  for (const SymbolTable::ScannedExpansion& expansion : table.expansions())
    extend(mentions[expansion.symbol], expansion.mentions);
  for (size_t i = 0; i < pending.size(); ++i)
    extend(pending, std::exchange(mentions[pending[i]], {}));
  sortUnique(pending);
  return pending;
}

std::function<bool(std::string_view word)> computedIncludeWords(const Scans& scans,
                                                                const SymbolTable& table) {
  std::vector<WordId> words;
  for (const FileScan* scan : scans) extend(words, scan->headerMacros);
  if (words.empty()) return [](std::string_view /*word*/) { return false; };
  FileScan switches;
  for (const Symbol& symbol : table.symbols()) {
    switches.macros.push_back({hash64(symbol.name), symbol.name});
    addWordsIn(symbol.definition, switches.macros.back().words);
  }
  Scans all = withExpansions(scans, table);
  all.push_back(&switches);
  return [pasted = MacroGraph(all).pastedFrom(std::move(words))](std::string_view word) {
    return pasted.canForm(word) || std::ranges::all_of(word, isDigit);
  };
}

}  // namespace kflags
