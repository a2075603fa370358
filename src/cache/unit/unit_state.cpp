#include "unit/unit_state.h"

namespace kflags {

UnitState::UnitState(Digest headerSet, Inputs present, FileTable& files,
                     const Placeholders& placeholders)
    : setId(headerSet), inputs(std::move(present)) {
  constexpr int64_t kSecond = 1'000'000'000;
  std::string all;
  std::string pairs;
  std::unordered_multimap<uint64_t, const InputFile*> earlier;
  for (const InputFile& file : inputs.files) {
    if (!file.isProjectFile()) continue;
    encodeTo(all, file.content);
    // `#pragma once` skips a copy of a file if it is that file, or under GCC if it is as old.
    for (auto [copy, end] = earlier.equal_range(file.content.low); copy != end; ++copy) {
      const FileStatus own = files.status(placeholders.located(file.path));
      const FileStatus other = files.status(placeholders.located(copy->second->path));
      pairs += encode(&file - inputs.files.data(), copy->second - inputs.files.data(),
                      own.inode == other.inode, own.modified / kSecond == other.modified / kSecond);
    }
    earlier.emplace(file.content.low, &file);
  }
  copies = hashOf(pairs);
  contents = digestOf(all, copies);
}

}  // namespace kflags
