#include "kflags/scan/symbols_read.h"

#include <bit>
#include <unordered_set>
#include <utility>

#include "names/pasting.h"

namespace kflags {
namespace {

using Words = std::unordered_set<WordId>;
using MacroBody = FileScan::MacroBody;

// Finds the words that `##` may join into a name that no file spells out. They are the words of
// each project statement that can reach a pasting macro, and of every macro that those words can
// reach.
class PastedWords {
 public:
  explicit PastedWords(const std::vector<const FileScan*>& files) {
    for (const FileScan* file : files) {
      for (const MacroBody& macro : file->macros) macros_.push_back(&macro);
    }
    indexMacros();
    const Words pasting = pastingMacros(files);
    if (pasting.empty()) return;
    const auto pastes = [&](WordId word) { return pasting.contains(word); };
    for (const FileScan* file : files) {
      for (const std::vector<WordId>& statement : file->statements) {
        if (std::any_of(statement.begin(), statement.end(), pastes)) reach(statement, pieces_);
      }
    }
    addSpeltMacros();
  }

  // Starts from the words of the computed #include lines instead.
  PastedWords(const std::vector<const FileScan*>& files, const std::vector<WordId>& start) {
    for (const FileScan* file : files) {
      for (const MacroBody& macro : file->macros) macros_.push_back(&macro);
    }
    indexMacros();
    reach(start, pieces_);
    addSpeltMacros();
  }

  void addSpeltMacros() {
    // A pasted name may be a macro's, which brings in more pieces.
    for (size_t before = 0; before != pieces_.size();) {
      before = pieces_.size();
      for (const MacroBody* macro : macros_) {
        if (canSpell(macro->spelling, pieces_)) reach({macro->name}, pieces_);
      }
    }
  }

  [[nodiscard]] const Words& all() const { return pieces_; }

 private:
  // A chained hash table in two arrays: a unit has some ten thousand macros, and few are looked up.
  void indexMacros() {
    heads_.assign(std::bit_ceil(macros_.size() + 1), 0);
    next_.resize(macros_.size());
    for (uint32_t i = 0; i < macros_.size(); ++i) {
      next_[i] = std::exchange(heads_[macros_[i]->name & (heads_.size() - 1)], i + 1);
    }
  }

  template <typename Visit>
  void forEachDefinition(WordId name, const Visit& visit) const {
    for (uint32_t i = heads_[name & (heads_.size() - 1)]; i != 0; i = next_[i - 1]) {
      if (macros_[i - 1]->name == name) visit(*macros_[i - 1]);
    }
  }

  // Adds the words to `reached`, and all that they can expand to.
  void reach(std::vector<WordId> pending, Words& reached) const {
    while (!pending.empty()) {
      const WordId word = pending.back();
      pending.pop_back();
      if (!reached.insert(word).second) continue;
      forEachDefinition(word, [&](const MacroBody& macro) { extend(pending, macro.words); });
    }
  }

  // Of the macros that project code can reach, those that paste or expand to one that does.
  [[nodiscard]] Words pastingMacros(const std::vector<const FileScan*>& files) const {
    std::vector<WordId> used;
    for (const FileScan* file : files) {
      for (const std::vector<WordId>& statement : file->statements) {
        for (const WordId word : statement) {
          forEachDefinition(word, [&](const MacroBody& /*macro*/) { used.push_back(word); });
        }
      }
    }
    Words reached;
    reach(std::move(used), reached);
    Words pasting;
    const auto pastes = [&](WordId word) { return pasting.contains(word); };
    for (bool grew = true; grew;) {
      const size_t before = pasting.size();
      for (const WordId word : reached) {
        forEachDefinition(word, [&](const MacroBody& macro) {
          if (macro.pastes || std::any_of(macro.words.begin(), macro.words.end(), pastes))
            pasting.insert(word);
        });
      }
      grew = pasting.size() > before;
    }
    return pasting;
  }

  std::vector<const MacroBody*> macros_;
  std::vector<uint32_t> heads_;  // Each link is an index plus one.
  std::vector<uint32_t> next_;
  Words pieces_;
};

}  // namespace

std::function<bool(std::string_view word)> computedIncludeWords(
    const std::vector<const FileScan*>& scans, const SymbolTable& table) {
  std::vector<WordId> start;
  for (const FileScan* scan : scans) extend(start, scan->headerMacros);
  if (start.empty()) return [](std::string_view /*word*/) { return false; };
  FileScan switches;
  for (const Symbol& symbol : table.symbols()) {
    switches.macros.push_back({hash64(symbol.name), symbol.name, false, {}});
    addWordsIn(symbol.definition, switches.macros.back().words);
  }
  std::vector<const FileScan*> all = scans;
  all.push_back(&switches);
  for (const SymbolTable::ScannedExpansion& expansion : table.expansions())
    all.push_back(&expansion.scan);
  return [pieces = PastedWords(all, start).all()](std::string_view word) {
    return canSpell(word, pieces);
  };
}

SymbolIndices symbolsRead(const std::vector<const FileScan*>& files, const SymbolTable& table) {
  std::vector<bool> read(table.symbols().size());
  for (const FileScan* file : files) {
    for (const uint32_t symbol : table.mentionedIn(*file)) read[symbol] = true;
  }
  std::vector<const FileScan*> all = files;
  for (const SymbolTable::ScannedExpansion& expansion : table.expansions())
    all.push_back(&expansion.scan);
  const PastedWords pieces(all);
  for (size_t i = 0; i < read.size(); ++i)
    read[i] = read[i] || canSpell(table.symbols()[i].name, pieces.all());

  for (bool grew = true; grew;) {
    grew = false;
    for (const SymbolTable::ScannedExpansion& expansion : table.expansions()) {
      if (!read[expansion.symbol]) continue;
      for (const uint32_t symbol : expansion.mentions) {
        grew = grew || !read[symbol];
        read[symbol] = true;
      }
    }
  }
  SymbolIndices indices = table.all();
  std::erase_if(indices, [&](uint32_t index) { return !read[index]; });
  return indices;
}

}  // namespace kflags
