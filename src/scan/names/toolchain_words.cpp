#include "kflags/scan/toolchain_words.h"

#include <utility>

namespace kflags {

// The name of each macro is among the words.
ToolchainWords::ToolchainWords(const FileScan& scan)
    : slots_(scan.words.size() + scan.words.size() / 2 + 1),
      headerMacros_(scan.headerMacros),
      includedHeaders_(scan.includedHeaders),
      hash_(scan.content.low),
      doubt_(scan.doubt) {
  for (const WordId word : scan.words) add(word);
  for (const FileScan::Change& change : scan.changes) ++add(change.macro).changes;
  const auto sizeOf = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
  macros_.reserve(scan.macros.size());
  for (const FileScan::MacroBody& macro : scan.macros) {
    macros_.push_back({macro.name, std::exchange(add(macro.name).lastMacro, sizeOf(macros_) + 1),
                       macro.pastes, sizeOf(bodies_), sizeOf(macro.words), sizeOf(spellings_),
                       sizeOf(macro.spelling)});
    bodies_.insert(bodies_.end(), macro.words.begin(), macro.words.end());
    spellings_ += macro.spelling;
  }
}

size_t ToolchainWords::slotOf(WordId id) const {
  size_t slot = (id >> 32) * slots_.size() >> 32;
  while (slots_[slot].id != 0 && slots_[slot].id != id)
    slot = slot + 1 < slots_.size() ? slot + 1 : 0;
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
