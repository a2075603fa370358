// Each process appends lines, so that none has to wait for another. A line has a key, a count and a
// reason, with tabs between. A process that finds the file long adds up its lines.
#include "kflags/support/counter_file.h"

#include <charconv>
#include <map>

#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

constexpr size_t kLongestCounterFile = 128 << 10;
constexpr size_t kLongestReason = 200;
constexpr size_t kMostReasons = 200;

std::string counterLine(const CounterFile::Count& one) {
  std::string reason = one.reason.substr(0, kLongestReason);
  std::ranges::replace_if(reason, isSpace, ' ');
  return strf("{}\t{}\t{}\n", one.key, one.count, reason);
}

}  // namespace

void CounterFile::add(const std::vector<Count>& counts) const {
  std::string text;
  for (const Count& one : counts) text += counterLine(one);
  if (text.empty()) return;
  Problems().attempt([&] {
    appendToFile(path_, text);
    if (statusOf(path_).size > kLongestCounterFile) shorten();
  });
}

// Passes over damaged lines.
std::vector<CounterFile::Count> CounterFile::totals() const {
  const std::string text = tryReadFile(path_).value_or("");
  std::map<std::pair<std::string_view, std::string_view>, uint64_t> sums;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> fields = split(line, '\t');
    if (fields.size() != 3) continue;
    uint64_t count = 0;
    std::from_chars(fields[1].data(), fields[1].data() + fields[1].size(), count);
    sums[{fields[0], fields[2]}] += count;
  }
  std::vector<Count> counts;
  counts.reserve(sums.size());
  for (const auto& [kind, count] : sums)
    counts.push_back({std::string(kind.first), count, std::string(kind.second)});
  std::ranges::stable_sort(counts, std::greater(), &Count::count);
  return counts;
}

// The file is moved aside first, so that other processes go on appending to a new one.
void CounterFile::shorten() const {
  const FileLock lock(path_ + ".lock", [] {});
  if (statusOf(path_).size <= kLongestCounterFile) return;
  const std::string aside = path_ + ".old";
  moveFile(path_, aside);
  std::string text;
  std::map<std::string, uint64_t> rare;
  size_t kept = 0;
  for (const Count& one : CounterFile(aside).totals()) {
    if (one.reason.empty() || ++kept <= kMostReasons) {
      text += counterLine(one);
    } else {
      rare[one.key] += one.count;
    }
  }
  for (const auto& [key, count] : rare) text += counterLine({key, count, "rare reasons"});
  appendToFile(path_, text);
  removeEmpty(aside);
}

void CounterFile::clear() const {
  removeEmpty(path_);
  if (statusOf(path_).exists()) throw Error("cannot remove " + path_);
}

}  // namespace kflags
