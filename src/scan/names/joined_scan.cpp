// Joins the scans of a unit's installed headers into one, which the cache can keep.
#include <bit>
#include <set>
#include <utility>

#include "names/macro_graph.h"

namespace kflags {
namespace {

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

}  // namespace

FileScan joinInstalledScans(const Scans& scans) {
  FileScan all{.owner = Owner::kInstalled};
  std::string contents;
  for (const FileScan* scan : scans) {
    encodeTo(contents, scan->content);
    all.wasRead = all.wasRead && scan->wasRead;
    all.doubt = std::max(all.doubt, scan->doubt);
    for (const auto flag :
         {&FileScan::mayHideQuery, &FileScan::asksComputedHeader, &FileScan::includesComputedHeader,
          &FileScan::makesSystemHeader, &FileScan::readsUnlistedFile, &FileScan::setsTarget,
          &FileScan::warnsOfMacros, &FileScan::warnsOfText})
      all.*flag |= scan->*flag;
    extend(all.macros, scan->macros);
    extend(all.changes, scan->changes);
    extend(all.expandedQueries, scan->expandedQueries);
  }
  all.content = hashOf(contents);
  sortUnique(all.expandedQueries);
  for (const auto list :
       {&FileScan::words, &FileScan::quotedWords, &FileScan::headerMacros, &FileScan::poisonedWords,
        &FileScan::poppedMacros, &FileScan::queryWords}) {
    for (const FileScan* scan : scans) extend(all.*list, scan->*list);
    sortUnique(all.*list);
  }
  all.pastes = pastesOf(scans);
  return all;
}

}  // namespace kflags
