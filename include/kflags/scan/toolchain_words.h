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
    uint32_t lastMacro = 0;  // A place in `macros_`, plus one.
    bool isChanged = false;
  };

  // The scans must outlive this.
  explicit ToolchainWords(const std::vector<const FileScan*>& scans);

  [[nodiscard]] const Word* find(WordId id) const;  // Null if no header names it.

  void forEachDefinition(const Word& word, const auto& visit) const {
    for (uint32_t i = word.lastMacro; i != 0; i = earlier_[i - 1]) visit(*macros_[i - 1]);
  }

  [[nodiscard]] const std::vector<const FileScan::MacroBody*>& macros() const { return macros_; }
  [[nodiscard]] const std::vector<WordId>& headerMacros() const { return headerMacros_; }
  [[nodiscard]] bool includes(std::string_view header) const { return headers_.contains(header); }
  [[nodiscard]] uint64_t hash() const { return hash_; }

 private:
  [[nodiscard]] size_t slotOf(WordId id) const;
  Word& add(WordId id);

  std::vector<Word> slots_ = std::vector<Word>(1024);  // An open hash table, at most half full.
  size_t count_ = 0;
  std::vector<const FileScan::MacroBody*> macros_;
  std::vector<uint32_t> earlier_;  // For each of those, the previous one of its name.
  std::vector<WordId> headerMacros_;
  std::unordered_set<std::string_view> headers_;
  uint64_t hash_ = 0;
};

}  // namespace kflags
