#include "unit/unit_state.h"

namespace kflags {

UnitState::UnitState(Digest headerSet, Inputs present, FileTable& files,
                     const Placeholders& placeholders)
    : setId(headerSet), inputs(std::move(present)) {
  constexpr int64_t kSecond = 1'000'000'000;
  std::string all;
  std::unordered_multimap<uint64_t, const InputFile*> earlier;
  for (const InputFile& file : inputs.files) {
    if (!file.isProjectFile()) continue;
    encodeTo(all, file.content);
    // `#pragma once` skips a copy of a file if it is that file, or under GCC if it is as old.
    for (auto [copy, end] = earlier.equal_range(file.content.low); copy != end; ++copy) {
      const FileStatus own = files.status(placeholders.located(file.path));
      const FileStatus other = files.status(placeholders.located(copy->second->path));
      all += encode(own.inode == other.inode, own.modified / kSecond == other.modified / kSecond);
    }
    earlier.emplace(file.content.low, &file);
  }
  contents = hashOf(all);
}

}  // namespace kflags
