// All that is known of a unit's toolchain headers. Their conditionals are not followed: any of them
// may read each word that they name, and change each macro that they have a directive for.
#pragma once

#include <span>
#include <unordered_set>

#include "kflags/scan/file_scan.h"

namespace kflags {

// A few flat arrays, so that a process can take it from the store at almost no cost.
class ToolchainWords {
 public:
  struct Word {
    WordId id = 0;
    uint32_t lastMacro = 0;  // A place in macros(), plus one.
    uint32_t changes = 0;

    [[nodiscard]] bool isChanged() const { return changes > 0; }
  };
  struct Macro {
    WordId name;
    uint32_t earlier;  // Like `lastMacro`, the previous one of its name.
    uint32_t pastes;
    uint32_t firstWord, wordCount;
    uint32_t firstLetter, letterCount;
  };

  ToolchainWords() = default;
  explicit ToolchainWords(const FileScan& scan);  // From joinToolchainScans.

  [[nodiscard]] const Word* find(WordId id) const;  // Null if no header names it.

  void forEachDefinition(const Word& word, const auto& visit) const {
    for (uint32_t i = word.lastMacro; i != 0; i = macros_[i - 1].earlier) visit(macros_[i - 1]);
  }

  [[nodiscard]] const std::vector<Macro>& macros() const { return macros_; }
  [[nodiscard]] std::span<const WordId> wordsOf(const Macro& macro) const {
    return std::span(bodies_).subspan(macro.firstWord, macro.wordCount);
  }
  [[nodiscard]] std::string_view spellingOf(const Macro& macro) const {
    return std::string_view(spellings_).substr(macro.firstLetter, macro.letterCount);
  }
  [[nodiscard]] const std::vector<WordId>& headerMacros() const { return headerMacros_; }
  [[nodiscard]] bool includes(std::string_view header) const {
    return std::binary_search(includedHeaders_.begin(), includedHeaders_.end(), header);
  }
  [[nodiscard]] uint64_t hash() const { return hash_; }
  [[nodiscard]] Doubt doubt() const { return doubt_; }

  static auto fields(auto& self) {
    return std::tie(self.slots_, self.macros_, self.bodies_, self.spellings_, self.headerMacros_,
                    self.includedHeaders_, self.hash_, self.doubt_);
  }

 private:
  [[nodiscard]] size_t slotOf(WordId id) const;
  Word& add(WordId id);

  std::vector<Word> slots_;  // An open hash table, at most two thirds full.
  std::vector<Macro> macros_;
  std::vector<WordId> bodies_;
  std::string spellings_;
  std::vector<WordId> headerMacros_;
  Strings includedHeaders_;
  uint64_t hash_ = 0;
  Doubt doubt_ = Doubt::kNone;
};

}  // namespace kflags
