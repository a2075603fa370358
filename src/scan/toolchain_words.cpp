#include "kflags/scan/toolchain_words.h"

#include <utility>

namespace kflags {

ToolchainWords::ToolchainWords(const std::vector<const FileScan*>& scans) {
  for (const FileScan* scan : scans) {
    for (const WordId word : scan->words) add(word);
    for (const FileScan::Change& change : scan->changes) add(change.macro).isChanged = true;
    for (const FileScan::MacroBody& macro : scan->macros) {
      macros_.push_back(&macro);
      earlier_.push_back(std::exchange(add(macro.name).lastMacro, macros_.size()));
    }
    extend(headerMacros_, scan->headerMacros);
    headers_.insert(scan->includedHeaders.begin(), scan->includedHeaders.end());
    hash_ = hashPair(hash_, scan->content.low);
  }
  sortUnique(headerMacros_);
}

size_t ToolchainWords::slotOf(WordId id) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = id & mask;
  while (slots_[slot].id != 0 && slots_[slot].id != id) slot = (slot + 1) & mask;
  return slot;
}

const ToolchainWords::Word* ToolchainWords::find(WordId id) const {
  const Word& word = slots_[slotOf(id)];
  return word.id != 0 ? &word : nullptr;
}

ToolchainWords::Word& ToolchainWords::add(WordId id) {
  if (2 * count_ >= slots_.size()) {
    for (const Word& word : std::exchange(slots_, std::vector<Word>(4 * slots_.size()))) {
      if (word.id != 0) slots_[slotOf(word.id)] = word;
    }
  }
  Word& word = slots_[slotOf(id)];
  if (std::exchange(word.id, id) == 0) ++count_;
  return word;
}

}  // namespace kflags
