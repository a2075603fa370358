#include "kflags/scan/toolchain_words.h"

#include <bit>
#include <utility>

namespace kflags {

// The name of each macro is among the words.
ToolchainWords::ToolchainWords(const FileScan& scan)
    : scan_(scan), slots_(std::bit_ceil(scan.words.size() + scan.words.size() / 4 + 1)) {
  for (const WordId word : scan.words) add(word);
  for (const FileScan::Change& change : scan.changes) add(change.macro).isChanged = true;
  earlier_.reserve(scan.macros.size());
  for (const FileScan::MacroBody& macro : scan.macros)
    earlier_.push_back(std::exchange(add(macro.name).lastMacro, earlier_.size() + 1));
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
  Word& word = slots_[slotOf(id)];
  word.id = id;
  return word;
}

}  // namespace kflags
