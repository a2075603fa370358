#include "kflags/scan/symbols_read.h"

#include <utility>

#include "names/pasted_names.h"

namespace kflags {

SymbolIndices symbolsRead(const Scans& files, const SymbolTable& table) {
  if (table.symbols().empty()) return {};
  return symbolsRead(files, table, PastedNames(files, table));
}

SymbolIndices symbolsRead(const Scans& files, const SymbolTable& table, const PastedNames& pasted) {
  SymbolIndices pending = table.all();
  std::erase_if(pending,
                [&](uint32_t symbol) { return !pasted.canForm(table.symbols()[symbol].name); });
  for (const FileScan* file : files) extend(pending, table.mentionedIn(*file));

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
