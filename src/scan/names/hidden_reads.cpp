#include "kflags/scan/hidden_reads.h"

#include "names/macro_graph.h"

namespace kflags {
namespace {

bool namesAny(const Scans& scans, const Strings& names) {
  return std::ranges::any_of(scans, [&](const FileScan* scan) {
    return std::ranges::any_of(
        names, [&](const std::string& name) { return namesWord(*scan, hash64(name)); });
  });
}

// What `##` may make of a unit's words. All calls of a large library together have most letters
// among their words, and so spell most names, but words meet only within one call.
class UnitPastes {
 public:
  UnitPastes(const Scans& scans, MacroGraph& graph)
      : graph_(graph), calls_(graph.pastingCalls(scans)), ofAllCalls_(graph.pastedFrom(calls_)) {}

  // The words of `ignored` do not count as pieces.
  [[nodiscard]] bool mayJoinAny(const Strings& names, const Strings& ignored = {}) const {
    const auto joinsAny = [&](const PastedWords& pasted) {
      return std::ranges::any_of(names,
                                 [&](const auto& name) { return pasted.plausiblyJoins(name); });
    };
    if (!joinsAny(ofAllCalls_)) return false;
    std::vector<MacroName> macros = graph_.names();
    std::erase_if(macros, [&](const MacroName& one) { return !ofAllCalls_.canJoin(one.spelling); });
    // Finding the macros that one call can join takes long. So a call is first tried with the
    // parts of the names that any of those macros could bring.
    std::vector<WordId> ids;
    for (const MacroName& macro : macros) ids.push_back(macro.id);
    PastedWords ofMacros({}, graph_.expand());
    reach(std::move(ids), ofMacros.pieces, graph_.expand());
    std::vector<WordId> parts;
    for (const std::string& name : names) {
      for (size_t from = 0; from < name.size(); ++from) {
        for (size_t length = 1; from + length <= name.size(); ++length)
          parts.push_back(hash64(name.substr(from, length)));
      }
    }
    std::erase_if(parts, [&](WordId part) { return !ofMacros.pieces.contains(part); });
    const auto joinsWithoutIgnored = [&](PastedWords& pasted) {
      for (const std::string& word : ignored) pasted.pieces.erase(hash64(word));
      return joinsAny(pasted);
    };
    constexpr size_t kMostNamesTried = 1'000'000;  // After that, the safe answer is yes.
    size_t namesTried = 0;
    for (auto start = calls_.begin(); start != calls_.end();) {
      const auto end = std::find(start, calls_.end(), 0);
      PastedWords pasted({start, end}, graph_.expand());
      start = end + 1;
      PastedWords atMost = pasted;
      atMost.pieces.insert(parts.begin(), parts.end());
      if (!joinsWithoutIgnored(atMost)) continue;
      if ((namesTried += macros.size()) > kMostNamesTried) return true;
      pasted.addJoined(macros, graph_.expand());
      if (joinsWithoutIgnored(pasted)) return true;
    }
    return false;
  }

 private:
  const MacroGraph& graph_;
  std::vector<WordId> calls_;  // Each ends with a 0.
  PastedWords ofAllCalls_;
};

// Whether a word in the <name> of some query is a macro, which the compiler may replace.
bool hasMacroInQuery(const Scans& scans, const MacroGraph& graph, const SymbolTable& table) {
  WordSet words;
  for (const FileScan* scan : scans) words.insert(scan->queryWords.begin(), scan->queryWords.end());
  return std::ranges::any_of(words, [&](WordId word) { return graph.defines(word); }) ||
         std::ranges::any_of(table.symbols(), [&](const Symbol& symbol) {
           return words.contains(hash64(symbol.name));
         });
}

}  // namespace

HiddenReads::HiddenReads(Scans scans, const SymbolTable& table, const SymbolIndices& read,
                         const Strings& fixedClockMacros) {
  for (const SymbolTable::ScannedExpansion& expansion : table.expansions()) {
    if (!std::ranges::binary_search(read, expansion.symbol)) continue;
    scans.push_back(&expansion.scan);
    // No file has this #include or __has_include, so the search for headers does not repeat it.
    anyHeader = anyHeader || !expansion.scan.includes.empty();
  }
  Scans own = scans;
  std::erase_if(own, [](const FileScan* scan) { return scan->owner != Owner::kProject; });
  MacroGraph graph(scans);
  const UnitPastes pastes(scans, graph);

  Strings clockMacros(kClockMacros.begin(), kClockMacros.end());
  std::erase_if(clockMacros, [&](const auto& name) { return contains(fixedClockMacros, name); });
  clock = namesAny(scans, clockMacros) || pastes.mayJoinAny(clockMacros);
  anyHeader = anyHeader || std::ranges::any_of(scans, &FileScan::asksComputedHeader) ||
              hasMacroInQuery(scans, graph, table) ||
              pastes.mayJoinAny({"__has_include", "__has_include_next", "__has_embed"});
  // The arguments of macros such as AT_DISPATCH often have variables named i, n, c and b, which
  // must not count as pieces of "incbin".
  unlistedFile = std::ranges::any_of(scans, &FileScan::readsUnlistedFile) ||
                 (namesAny(own, {"asm", "__asm", "__asm__"}) &&
                  pastes.mayJoinAny({"incbin"}, {"i", "n", "c", "b"}));
  quotedFile = std::ranges::any_of(own, &FileScan::renamesFile);
}

}  // namespace kflags
