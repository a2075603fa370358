#include "link_index.h"

namespace kflags {

void LinkIndex::add(LinkIndex newer) {
  constexpr size_t kMostRecords = 64;
  for (const LinkRecord& record : newer.records) {
    const std::string same = encode(record.inputs);
    std::erase_if(records, [&](const LinkRecord& old) { return encode(old.inputs) == same; });
  }
  extend(newer.records, std::move(records));
  records = std::move(newer.records);
  records.resize(std::min(records.size(), kMostRecords));
}

bool LinkIndex::hasAllOf(const LinkIndex& other) const {
  return std::ranges::all_of(other.records, [&](const LinkRecord& wanted) {
    const std::string same = encode(wanted);
    return std::ranges::any_of(records, [&](const LinkRecord& own) { return encode(own) == same; });
  });
}

std::vector<Digest> LinkIndex::outputKeys() const {
  std::vector<Digest> keys;
  for (const LinkRecord& record : records) {
    for (const LinkRecord::File& file : record.files) keys.push_back(file.entry.digest);
  }
  return keys;
}

}  // namespace kflags
