// Reads CPU and memory limits from Linux's control groups, versions 1 and 2.
#include "kflags/support/quotas.h"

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

// The number after `label` in a file; with no label, the one that the file starts with.
std::optional<uint64_t> numberIn(const std::string& path, const std::string& label = {}) {
  const Strings words = shellSplit(tryReadFile(path).value_or(""));
  const size_t at = label.empty() ? 0 : std::ranges::find(words, label) - words.begin() + 1;
  uint64_t number = 0;
  if (at >= words.size() ||
      std::from_chars(words[at].data(), words[at].data() + words[at].size(), number).ec !=
          std::errc())
    return std::nullopt;
  return number;
}

std::optional<uint64_t> memoryOfGroup(const std::string& folder) {
  for (const auto& [limit, usage, prefix] :
       {std::tuple{"/memory.max", "/memory.current", ""},
        {"/memory.limit_in_bytes", "/memory.usage_in_bytes", "total_"}}) {
    const std::optional<uint64_t> most = numberIn(folder + limit);
    if (!most) continue;
    uint64_t used = numberIn(folder + usage).value_or(0);
    for (const char* cache : {"active_file", "inactive_file"})
      used -= std::min(used,
                       numberIn(folder + "/memory.stat", strf("{}{}", prefix, cache)).value_or(0));
    return *most - std::min(*most, used);
  }
  return std::nullopt;
}

// The least that `limitOf` gives for this process's groups of a controller.
template <typename Number>
std::optional<Number> leastOfGroups(const std::string& root, const std::string& controller,
                                    std::optional<Number> (*limitOf)(const std::string&)) {
  std::optional<Number> least;
  const std::string groups = tryReadFile(joinPath(root, "proc/self/cgroup")).value_or("");
  for (const std::string_view line : split(groups, '\n')) {
    const std::vector<std::string_view> fields = split(line, ':');  // Number, controllers, path.
    if (fields.size() < 3 || !fields[2].starts_with('/')) continue;
    if (!fields[1].empty() && !contains(split(fields[1], ','), controller)) continue;
    const std::string mount =
        joinPath(root, fields[1].empty() ? "sys/fs/cgroup" : "sys/fs/cgroup/" + controller);
    // The groups above count too, and in a container the topmost is its own.
    for (std::string_view group = fields[2];; group = parentOf(group)) {
      const std::optional<Number> limit = limitOf(mount + std::string(group));
      if (limit && (!least || *limit < *least)) least = limit;
      if (group == "/") break;
    }
  }
  return least;
}

}  // namespace

std::optional<unsigned> cpuQuota(const std::string& root) {
  return leastOfGroups(root, "cpu", quotaOfGroup);
}

std::optional<uint64_t> memoryLeft(const std::string& root) {
  const std::optional<uint64_t> ofGroups = leastOfGroups(root, "memory", memoryOfGroup);
  const std::optional<uint64_t> kibibytes =
      numberIn(joinPath(root, "proc/meminfo"), "MemAvailable:");
  return kibibytes ? std::min(*kibibytes << 10, ofGroups.value_or(UINT64_MAX)) : ofGroups;
}

}  // namespace kflags
