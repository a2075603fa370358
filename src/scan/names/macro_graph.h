// The macros of several scans. Every definition counts, whatever conditional it is in.
#pragma once

#include <array>

#include "kflags/scan/symbols.h"
#include "names/pasting.h"

namespace kflags {

using Scans = std::vector<const FileScan*>;

inline bool namesWord(const FileScan& scan, WordId word) {
  return std::ranges::binary_search(scan.words, word);
}

class MacroGraph {
 public:
  explicit MacroGraph(const Scans& scans) {
    for (const FileScan* scan : scans) {
      for (const FileScan::MacroBody& macro : scan->macros)
        macros_.emplace_back(macro.name, &macro);
    }
    std::ranges::sort(macros_, {}, &Entry::first);
  }

  [[nodiscard]] bool defines(WordId word) const {
    return std::ranges::binary_search(macros_, word, {}, &Entry::first);
  }

  // A pragma counts too, since it expands the macros in a string.
  bool mayPaste(WordId word) { return defines(word) ? traits_.of(word) != 0 : isPragma(word); }

  // The calls that may paste, each followed by a 0 as a separator.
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
  using Entry = std::pair<WordId, const FileScan::MacroBody*>;

  static bool isPragma(WordId word) {
    static const std::array kPragmas = {hash64("_Pragma"), hash64("__pragma")};
    return contains(kPragmas, word);
  }

  std::vector<Entry> macros_;  // Sorted by name.
  const Expand expand_ = [this](WordId word, std::vector<WordId>& words) {
    unsigned traits = isPragma(word) ? kMakesPragma : 0;
    for (auto at = std::ranges::lower_bound(macros_, word, {}, &Entry::first);
         at != macros_.end() && at->first == word; ++at) {
      words.insert(words.end(), at->second->words.begin(), at->second->words.end());
      if (at->second->pastes) traits |= kPastes;
    }
    return traits;
  };
  WordTraits traits_{expand_};
};

inline Scans withExpansions(Scans scans, const SymbolTable& table) {
  for (const SymbolTable::ScannedExpansion& expansion : table.expansions())
    scans.push_back(&expansion.scan);
  return scans;
}

}  // namespace kflags
