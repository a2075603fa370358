// Answers questions about several scans at once, for which every definition of a macro counts.
#include "kflags/scan/symbols_read.h"

#include <array>
#include <bit>
#include <set>
#include <utility>

#include "kflags/support/record.h"
#include "names/pasting.h"

namespace kflags {
namespace {

using Scans = std::vector<const FileScan*>;
using MacroBody = FileScan::MacroBody;

bool namesWord(const FileScan& scan, WordId word) {
  return std::ranges::binary_search(scan.words, word);
}

class MacroGraph {
 public:
  explicit MacroGraph(const Scans& scans) {
    for (const FileScan* scan : scans) {
      for (const MacroBody& macro : scan->macros) macros_.emplace_back(macro.name, &macro);
    }
    std::ranges::sort(macros_, {}, &Entry::first);
  }

  // A pragma counts too, since it expands the macros in a string.
  bool mayPaste(WordId word) { return traits_.of(word) != 0; }

  // The calls that may paste, each with its zero.
  std::vector<WordId> pastingCalls(const Scans& scans) {
    std::vector<WordId> words;
    for (const FileScan* scan : scans) {
      for (auto start = scan->calls.begin(); start != scan->calls.end();) {
        const auto end = std::find(start, scan->calls.end(), 0);
        if (std::any_of(start, end, [&](WordId word) { return mayPaste(word); }))
          words.insert(words.end(), start, end + 1);
        start = end + 1;
      }
    }
    return words;
  }

  [[nodiscard]] std::vector<MacroName> names() const {
    std::vector<MacroName> all;
    for (const auto& [id, macro] : macros_) {
      if (all.empty() || all.back().id != id) all.push_back({id, macro->spelling});
    }
    return all;
  }

  [[nodiscard]] PastedWords pastedFrom(std::vector<WordId> words) const {
    PastedWords pasted(std::move(words), expand_);
    pasted.addJoined(names(), expand_);
    return pasted;
  }

  [[nodiscard]] const Expand& expand() const { return expand_; }

 private:
  using Entry = std::pair<WordId, const MacroBody*>;

  std::vector<Entry> macros_;  // Sorted by name.
  const Expand expand_ = [this](WordId word, std::vector<WordId>& words) {
    static const std::array kPragmas = {hash64("_Pragma"), hash64("__pragma")};
    unsigned traits = contains(kPragmas, word) ? kMakesPragma : 0;
    for (auto at = std::ranges::lower_bound(macros_, word, {}, &Entry::first);
         at != macros_.end() && at->first == word; ++at) {
      words.insert(words.end(), at->second->words.begin(), at->second->words.end());
      if (at->second->pastes) traits |= kPastes;
    }
    return traits;
  };
  WordTraits traits_{expand_};
};

Scans withExpansions(Scans scans, const SymbolTable& table) {
  for (const SymbolTable::ScannedExpansion& expansion : table.expansions())
    scans.push_back(&expansion.scan);
  return scans;
}

InstalledPastes pastesOf(const Scans& scans) {
  MacroGraph graph(scans);
  const std::vector<WordId> calls = graph.pastingCalls(scans);
  PastedWords pasted(calls, graph.expand());
  const std::vector<WordId> joined = pasted.addJoined(graph.names(), graph.expand());
  InstalledPastes pastes{.pieces = {pasted.pieces.begin(), pasted.pieces.end()}};
  std::ranges::sort(pastes.pieces);

  // Macro bodies have nearly every letter, as the name of some variable, and letters spell any
  // name. So a letter counts only in the calls that lead to it.
  std::vector<WordId> letters;
  for (char c = 'A'; c <= 'z'; ++c) letters.push_back(hash64({&c, 1}));
  WordTraits lettersFrom([&](WordId word, std::vector<WordId>& words) {
    graph.expand()(word, words);
    const auto letter = std::ranges::find(letters, word);
    return letter != letters.end() ? uint64_t{1} << (letter - letters.begin()) : 0;
  });
  const auto addLetters = [&](std::vector<WordId>& words) {
    uint64_t reached = 0;
    for (const WordId word : words) reached |= lettersFrom.of(word);
    for (; reached != 0; reached &= reached - 1)
      words.push_back(letters[std::countr_zero(reached)]);
    sortUnique(words);
  };
  std::vector<WordId> inBodies;
  for (const WordId piece : pastes.pieces) graph.expand()(piece, inBodies);
  sortUnique(inBodies);
  std::erase_if(inBodies, [&](WordId word) { return contains(letters, word); });
  pastes.fromMacros = joined;
  addLetters(pastes.fromMacros);
  extend(pastes.fromMacros, std::move(inBodies));
  sortUnique(pastes.fromMacros);

  const WordSet common(pastes.fromMacros.begin(), pastes.fromMacros.end());
  std::set<std::vector<WordId>> distinctCalls;
  for (auto start = calls.begin(); start != calls.end();) {
    const auto end = std::find(start, calls.end(), 0);
    std::vector<WordId> call(std::exchange(start, end + 1), end);
    addLetters(call);
    std::erase_if(call, [&](WordId word) { return common.contains(word); });
    call.push_back(0);
    if (distinctCalls.insert(call).second) extend(pastes.calls, std::move(call));
  }
  return pastes;
}

// Whether the calls in the project's files may paste one of the names together.
bool namesAny(const Scans& scans, const Strings& names) {
  return std::ranges::any_of(scans, [&](const FileScan* scan) {
    return std::ranges::any_of(
        names, [&](const std::string& name) { return namesWord(*scan, hash64(name)); });
  });
}

bool mayPasteAny(const Scans& scans, const Strings& names) {
  MacroGraph graph(scans);
  const PastedWords pasted = graph.pastedFrom(graph.pastingCalls(scans));
  return std::ranges::any_of(names, [&](const std::string& name) { return pasted.canForm(name); });
}

const Strings kClockMacros = {"__DATE__", "__TIME__", "__TIMESTAMP__"};

}  // namespace

FileScan joinToolchainScans(const Scans& scans) {
  FileScan all{.owner = Owner::kToolchain};
  std::string contents;
  for (const FileScan* scan : scans) {
    encodeTo(contents, scan->content);
    all.wasRead = all.wasRead && scan->wasRead;
    all.doubt = std::max(all.doubt, scan->doubt);
    for (const auto flag :
         {&FileScan::mayHideQuery, &FileScan::asksComputedHeader, &FileScan::includesComputedHeader,
          &FileScan::makesSystemHeader, &FileScan::assemblesFile, &FileScan::setsTarget,
          &FileScan::warnsOfMacros})
      all.*flag |= scan->*flag;
    extend(all.macros, scan->macros);
    extend(all.changes, scan->changes);
  }
  all.content = hashOf(contents);
  for (const auto list : {&FileScan::words, &FileScan::quotedWords, &FileScan::headerMacros,
                          &FileScan::poisonedWords, &FileScan::queryWords}) {
    for (const FileScan* scan : scans) extend(all.*list, scan->*list);
    sortUnique(all.*list);
  }
  all.pastes = pastesOf(scans);
  return all;
}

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
    bool hasHook = false;
    for (const FileScan* scan : scans) {
      for (size_t i = 0; scan->owner == Owner::kProject && i < scan->macros.size(); ++i) {
        const MacroBody& macro = scan->macros[i];
        own.push_back({macro.name, macro.spelling});
        hasHook |= namesWord(*file, macro.name) &&
                   (macro.pastes || std::ranges::any_of(macro.words, [&](WordId word) {
                      return graph.mayPaste(word);
                    }));
      }
    }
    const InstalledPastes anyWord =
        hasHook ? pastesOfAnyWord(file->words, file->quotedWords) : InstalledPastes();
    addFormed(
        {hasHook ? anyWord : file->pastes, own, [&] { return graph.names(); }, graph.expand()});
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

bool asksComputedHeader(const Scans& scans, const SymbolTable& table) {
  WordSet words;
  for (const FileScan* scan : scans) words.insert(scan->queryWords.begin(), scan->queryWords.end());
  const auto changesName = [&](const FileScan* scan) {
    return scan->asksComputedHeader ||
           std::ranges::any_of(scan->macros,
                               [&](const MacroBody& macro) { return words.contains(macro.name); });
  };
  const auto isInName = [&](const Symbol& symbol) { return words.contains(hash64(symbol.name)); };
  return std::ranges::any_of(withExpansions(scans, table), changesName) ||
         std::ranges::any_of(table.symbols(), isInName);
}

bool readsClock(const Scans& scans) {
  return namesAny(scans, kClockMacros) || mayPasteAny(scans, kClockMacros);
}

bool assemblesFile(const Scans& scans) {
  Scans projectFiles = scans;
  std::erase_if(projectFiles, [](const FileScan* scan) { return scan->owner != Owner::kProject; });
  return std::ranges::any_of(scans, &FileScan::assemblesFile) ||
         (namesAny(projectFiles, {"asm", "__asm", "__asm__"}) && mayPasteAny(scans, {"incbin"}));
}

}  // namespace kflags
