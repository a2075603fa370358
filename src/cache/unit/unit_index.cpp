#include "unit/unit_index.h"

#include "kflags/support/compression.h"

namespace kflags {
namespace {

bool supersedes(const CompileRecord& record, const CompileRecord& old) {
  return old.contents == record.contents && old.symbolsReadId == record.symbolsReadId &&
         old.values == record.values && old.messageContext == record.messageContext &&
         old.checkout.checkoutId == record.checkout.checkoutId &&
         (old.text == record.text || old.text == Digest());
}

}  // namespace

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

HeaderSet HeaderSet::withoutRecords() const {
  HeaderSet set;
  std::tie(set.id, set.setupKey, set.filesId, set.packedInputs) =
      std::tie(id, setupKey, filesId, packedInputs);
  return set;
}

const HeaderSet* UnitIndex::find(const Digest& id) const {
  const auto found = std::ranges::find(sets, id, &HeaderSet::id);
  return found != sets.end() ? &*found : nullptr;
}

std::string UnitIndex::messagesOf(const CompileRecord& record) const {
  const auto found = std::ranges::find(messages, record.messages, &Messages::id);
  return found != messages.end() ? found->text : "";
}

UnitIndex UnitIndex::of(const HeaderSet& set, const CompileRecord& record, const SymbolsRead& read,
                        const std::string& messageText) {
  UnitIndex index;
  index.sets.emplace_back(set.withoutRecords()).records = {record};
  index.symbolSets = {read};
  if (!messageText.empty()) index.messages = {{record.messages, messageText}};
  return index;
}

UnitIndex UnitIndex::partWith(const HeaderSet& set, const CompileRecord& record) const {
  const auto read = std::ranges::find(symbolSets, record.symbolsReadId, &SymbolsRead::id);
  UnitIndex part =
      of(set, record, read != symbolSets.end() ? *read : SymbolsRead(), messagesOf(record));
  part.milliseconds = milliseconds;
  return part;
}

void UnitIndex::merge(UnitIndex newer) {
  for (HeaderSet& set : newer.sets) {
    const auto old = std::ranges::find(sets, set.id, &HeaderSet::id);
    if (old == sets.end()) continue;
    for (const CompileRecord& record : set.records)
      std::erase_if(old->records,
                    [&](const CompileRecord& one) { return supersedes(record, one); });
    extend(set.records, std::move(old->records));
    sets.erase(old);
  }
  extend(newer.sets, std::move(sets));
  sets = std::move(newer.sets);
  for (const SymbolsRead& read : newer.symbolSets) addOnce(symbolSets, read);
  for (const Messages& one : newer.messages) addOnce(messages, one);
  if (newer.milliseconds > 0) milliseconds = newer.milliseconds;
}

void UnitIndex::add(UnitIndex newer) {
  // Every hit reads the whole index. This holds 200 sets of CUDA's headers, or 12,000 records.
  constexpr size_t kLargestIndex = 2 << 20;
  merge(std::move(newer));
  while (encode(*this).size() > kLargestIndex && !sets.empty() &&
         (sets.size() > 1 || sets[0].records.size() > 1))
    dropOldest();
}

bool UnitIndex::hasAllOf(const UnitIndex& other) const {
  return std::ranges::all_of(other.sets, [&](const HeaderSet& theirs) {
    const HeaderSet* own = find(theirs.id);
    return own != nullptr && std::ranges::all_of(theirs.records, [&](const CompileRecord& wanted) {
             return std::ranges::any_of(own->records, [&](const CompileRecord& one) {
               return supersedes(one, wanted) && one.output.digest == wanted.output.digest;
             });
           });
  });
}

std::vector<Digest> UnitIndex::outputKeys() const {
  std::vector<Digest> keys;
  for (const HeaderSet& set : sets) {
    for (const CompileRecord& record : set.records) keys.push_back(record.output.digest);
  }
  return keys;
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
