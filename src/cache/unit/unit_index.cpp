#include "unit/unit_index.h"

#include "kflags/support/compression.h"

namespace kflags {

HeaderSet::HeaderSet(Inputs inputs, const Digest& keyOfSetup)
    : setupKey(keyOfSetup), filesId(filesIdOf(inputs)) {
  for (InputFile& file : inputs.files) {
    if (file.isProjectFile()) file.content = {};
  }
  const std::string bytes = encode(inputs);
  id = digestOf(hashOf(bytes), setupKey);
  packedInputs = compressed(bytes);
}

Digest HeaderSet::filesIdOf(const Inputs& inputs) {
  std::string bytes = encode(inputs.dependencyList, inputs.realFolder);
  for (const InputFile& file : inputs.files)
    bytes += encode(file.path, file.kind, file.isProjectFile() ? Digest() : file.content);
  return hashOf(bytes);
}

std::optional<Inputs> HeaderSet::inputs() const {
  std::optional<Inputs> unpacked = decode<Inputs>(decompressed(packedInputs).value_or(""));
  return unpacked && !unpacked->files.empty() ? std::move(unpacked) : std::nullopt;
}

const HeaderSet* UnitIndex::find(const Digest& id) const {
  const auto found = std::ranges::find(sets, id, &HeaderSet::id);
  return found != sets.end() ? &*found : nullptr;
}

std::string UnitIndex::messagesOf(const CompileRecord& record) const {
  const auto found = std::ranges::find(messages, record.messages, &Messages::id);
  return found != messages.end() ? found->text : "";
}

void UnitIndex::add(HeaderSet set, const CompileRecord& record, const SymbolsRead& read,
                    const std::string& messageText) {
  // Every hit reads the whole index. This holds 200 sets of CUDA's headers, or 12,000 records.
  constexpr size_t kLargestIndex = 2 << 20;
  set.records.clear();
  if (const auto old = std::ranges::find(sets, set.id, &HeaderSet::id); old != sets.end()) {
    set = std::move(*old);
    sets.erase(old);
  }
  std::erase_if(set.records, [&](const CompileRecord& old) {
    return old.contents == record.contents && old.symbolsReadId == record.symbolsReadId &&
           old.values == record.values && old.messageContext == record.messageContext &&
           old.checkout.checkoutId == record.checkout.checkoutId &&
           (old.text == record.text || old.text == Digest());
  });
  set.records.insert(set.records.begin(), record);
  sets.insert(sets.begin(), std::move(set));
  if (std::ranges::find(symbolSets, record.symbolsReadId, &SymbolsRead::id) == symbolSets.end())
    symbolSets.push_back(read);
  if (!messageText.empty() && messagesOf(record).empty())
    messages.push_back({record.messages, messageText});
  while (encode(*this).size() > kLargestIndex && (sets.size() > 1 || sets[0].records.size() > 1))
    dropOldest();
}

void UnitIndex::addText(const Digest& setId, const CompileRecord& record) {
  const auto set = std::ranges::find(sets, setId, &HeaderSet::id);
  if (set == sets.end()) return;
  for (CompileRecord& old : set->records) {
    if (old.contents == record.contents && old.values == record.values &&
        old.output.digest == record.output.digest)
      old.text = record.text;
  }
}

// Drops a tenth of the sets and a tenth of each set's records, so that this is seldom needed.
void UnitIndex::dropOldest() {
  sets.resize(sets.size() - (sets.size() + 8) / 10);
  std::unordered_set<uint64_t> used;
  for (HeaderSet& set : sets) {
    set.records.resize(set.records.size() - (set.records.size() + 8) / 10);
    for (const CompileRecord& record : set.records)
      used.insert({record.symbolsReadId.low, record.messages.low});
  }
  std::erase_if(symbolSets, [&](const SymbolsRead& one) { return !used.contains(one.id().low); });
  std::erase_if(messages, [&](const Messages& one) { return !used.contains(one.id.low); });
}

}  // namespace kflags
