// All that is known of a unit's toolchain headers. Their conditionals are not followed: any of them
// may read each word that they name, and change each macro that they have a directive for.
#pragma once

#include <unordered_set>

#include "kflags/scan/file_scan.h"

namespace kflags {

class ToolchainWords {
 public:
  struct Word {
    WordId id = 0;
    uint32_t lastMacro = 0;  // A place in macros(), plus one.
    bool isChanged = false;
  };

  // From joinToolchainScans. It must outlive this.
  explicit ToolchainWords(const FileScan& scan);

  [[nodiscard]] const Word* find(WordId id) const;  // Null if no header names it.

  void forEachDefinition(const Word& word, const auto& visit) const {
    for (uint32_t i = word.lastMacro; i != 0; i = earlier_[i - 1]) visit(scan_.macros[i - 1]);
  }

  [[nodiscard]] const std::vector<FileScan::MacroBody>& macros() const { return scan_.macros; }
  [[nodiscard]] const std::vector<WordId>& headerMacros() const { return scan_.headerMacros; }
  [[nodiscard]] bool includes(std::string_view header) const {
    return std::binary_search(scan_.includedHeaders.begin(), scan_.includedHeaders.end(), header);
  }
  [[nodiscard]] uint64_t hash() const { return scan_.content.low; }

 private:
  [[nodiscard]] size_t slotOf(WordId id) const;
  Word& add(WordId id);

  const FileScan& scan_;
  std::vector<Word> slots_;        // An open hash table, at most four fifths full.
  std::vector<uint32_t> earlier_;  // For each macro, the previous one of its name.
};

}  // namespace kflags
