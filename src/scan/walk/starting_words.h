// The words that mean something before any file of a unit is read.
#pragma once

#include "kflags/scan/walker.h"
#include "macro_state.h"

namespace kflags {

class StartingWords {
 public:
  struct Word {
    std::string spelling;
    // A compiler has hundreds of macros, and a unit uses few, so most are read only when needed.
    std::string_view line;
    mutable MacroStatePtr macro;
    uint64_t declaration = 0;
    unsigned traits = 0;
    bool isSymbol = false;

    [[nodiscard]] bool isMacro() const { return !line.empty() || macro; }
  };

  // The settings must outlive this.
  StartingWords(const WalkSettings& settings, const SymbolTable& symbols);

  [[nodiscard]] const Word* find(WordId id) const;
  [[nodiscard]] const MacroStatePtr& stateOf(const Word& word) const;
  [[nodiscard]] const std::unordered_map<WordId, Word>& all() const { return words_; }
  [[nodiscard]] bool mayBePredefined(std::string_view name) const;
  [[nodiscard]] bool knowsNoMacros() const { return hasUnsurePrefix(""); }
  [[nodiscard]] bool asksForCallersLine() const { return asksForCallersLine_; }

 private:
  Word& add(std::string_view spelling);
  [[nodiscard]] MacroStatePtr sureState(const std::shared_ptr<const MacroText>& text) const;
  [[nodiscard]] bool hasUnsurePrefix(std::string_view name) const;

  mutable std::mutex mutex_;
  Strings unsurePrefixes_;
  bool asksForCallersLine_ = false;
  std::unordered_map<WordId, Word> words_;
};

}  // namespace kflags
