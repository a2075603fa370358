// All that a walk knows of a unit's installed headers. Their conditionals are not followed: any of
// them may read each word that they name, and change each macro that they have a directive for.
#pragma once

#include "kflags/scan/file_scan.h"

namespace kflags {

// A few flat, sorted arrays, so that a process can load them from the store at almost no cost.
struct InstalledWords {
  // One definition. Its words are in `bodies`, and its name's letters in `spellings`.
  struct Macro {
    WordId name;
    uint32_t firstWord, wordCount;
    uint32_t firstLetter;
    uint16_t letterCount;
    uint16_t pastes;
  };

  InstalledWords() = default;
  explicit InstalledWords(const FileScan& scan);  // From joinInstalledScans.

  [[nodiscard]] bool names(WordId word) const { return std::ranges::binary_search(words, word); }
  [[nodiscard]] bool changes(WordId word) const {
    return std::ranges::binary_search(changed, word);
  }

  static auto fields(auto& self) {
    return std::tie(self.content, self.doubt, self.setsTarget, self.warnsOfMacros, self.warnsOfText,
                    self.poppedMacros, self.words, self.quotedWords, self.pastes,
                    self.poisonedWords, self.headerMacros, self.changed, self.macros, self.bodies,
                    self.spellings);
  }

  // As in the scan.
  Digest content;
  Doubt doubt = Doubt::kNone;
  bool setsTarget = false;
  bool warnsOfMacros = false;
  bool warnsOfText = false;
  std::vector<WordId> words, quotedWords, poisonedWords, poppedMacros, headerMacros;
  InstalledPastes pastes;

  std::vector<WordId> changed;  // By a #define or #undef.
  std::vector<Macro> macros;    // By name.
  std::vector<WordId> bodies;
  std::string spellings;
};

}  // namespace kflags
