#include "kflags/support/cpu_quota.h"

#include <charconv>

#include "kflags/support/files.h"

namespace kflags {
namespace {

// Version 2 has "QUOTA PERIOD" in one file, and version 1 has a file for each.
std::optional<unsigned> quotaOfGroup(const std::string& folder) {
  const auto text = [&](const char* name) {
    return tryReadFile(joinPath(folder, name)).value_or("") + ' ';
  };
  const Strings words =
      shellSplit(text("cpu.max") + text("cpu.cfs_quota_us") + text("cpu.cfs_period_us"));
  std::array<int64_t, 2> numbers{};  // "max" and -1 stand for no quota.
  for (size_t i = 0; i < std::min(words.size(), numbers.size()); ++i)
    std::from_chars(words[i].data(), words[i].data() + words[i].size(), numbers[i]);
  const auto [quota, period] = numbers;
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota - 1) / period + 1;
}

}  // namespace

std::optional<unsigned> cpuQuota(const std::string& root) {
  std::optional<unsigned> least;
  const std::string groups = tryReadFile(joinPath(root, "proc/self/cgroup")).value_or("");
  for (const std::string_view line : split(groups, '\n')) {
    const std::vector<std::string_view> fields = split(line, ':');  // Number, controllers, path.
    if (fields.size() < 3 || !fields[2].starts_with('/')) continue;
    if (!fields[1].empty() && !contains(split(fields[1], ','), "cpu")) continue;
    const std::string mount =
        joinPath(root, fields[1].empty() ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
    // The groups above count too, and in a container the topmost is its own.
    for (std::string_view group = fields[2];; group = parentOf(group)) {
      const std::optional<unsigned> quota = quotaOfGroup(mount + std::string(group));
      if (quota && (!least || *quota < *least)) least = quota;
      if (group == "/") break;
    }
  }
  return least;
}

}  // namespace kflags
