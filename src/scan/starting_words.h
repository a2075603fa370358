// The words that mean something before any file of a unit is read.
#pragma once

#include "kflags/scan/walker.h"
#include "macro_state.h"

namespace kflags {

class StartingWords {
 public:
  struct Word {
    std::string spelling;
    MacroStatePtr macro;
    uint64_t declaration = 0;
    unsigned traits = 0;
    bool isSymbol = false;
  };

  StartingWords(const WalkSettings& settings, const SymbolTable& symbols);

  [[nodiscard]] const Word* find(WordId id) const;
  [[nodiscard]] const std::unordered_map<WordId, Word>& all() const { return words_; }
  [[nodiscard]] bool mayBePredefined(std::string_view name) const;
  [[nodiscard]] bool knowsNoMacros() const { return hasUnsurePrefix(""); }

 private:
  Word& add(const std::string& spelling);
  [[nodiscard]] bool hasUnsurePrefix(std::string_view name) const;

  Strings unsurePrefixes_;
  std::unordered_map<WordId, Word> words_;
};

}  // namespace kflags
