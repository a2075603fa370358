// Each launch appends a line to a file, so that none has to wait for another. A line has an
// outcome's key, a count and a reason, with tabs between. A launch that finds the file long adds up
// its lines.
#include "kflags/launch/tally.h"

#include <charconv>
#include <map>

#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// In the order of Launched.
constexpr std::array kOutcomeNames = {
    OutcomeNames{"hits", "names", "by names"},
    OutcomeNames{"hits", "directives", "by directives"},
    OutcomeNames{"hits", "text", "by text"},
    OutcomeNames{"misses", "compiled", "compiled"},
    OutcomeNames{"misses", "failed", "did not compile"},
    OutcomeNames{"uncacheable", "no_compile", "link, preprocessing or query"},
    OutcomeNames{"uncacheable", "several_sources", "several sources"},
    OutcomeNames{"uncacheable", "language", "another language"},
    OutcomeNames{"uncacheable", "option", "an option"},
    OutcomeNames{"uncacheable", "inputs", "inputs that cannot be watched"},
    OutcomeNames{"uncacheable", "fault", "a fault"},
};

constexpr size_t kLongestTally = 128 << 10;
constexpr size_t kLongestReason = 200;
constexpr size_t kMostReasons = 200;

struct TallyLine {
  Launched outcome;
  std::string reason;
  uint64_t count = 1;

  [[nodiscard]] std::string text() const {
    return strf("{}\t{}\t{}\n", namesOf(outcome).key, count, reason);
  }
};

std::string tallyPath(const std::string& cacheFolder) {
  return joinPath(cacheFolder, "kflags-launches-v2");
}

// One line for each outcome and reason, the most frequent first. Passes over damaged lines.
std::vector<TallyLine> addedUp(const std::string& path) {
  const std::string text = tryReadFile(path).value_or("");
  std::map<std::pair<Launched, std::string_view>, uint64_t> counts;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> fields = split(line, '\t');
    if (fields.size() != 3) continue;
    const auto* names = std::ranges::find(kOutcomeNames, fields[0], &OutcomeNames::key);
    uint64_t count = 0;
    std::from_chars(fields[1].data(), fields[1].data() + fields[1].size(), count);
    if (names != kOutcomeNames.end())
      counts[{static_cast<Launched>(names - kOutcomeNames.begin()), fields[2]}] += count;
  }
  std::vector<TallyLine> lines;
  lines.reserve(counts.size());
  for (const auto& [kind, count] : counts)
    lines.push_back({kind.first, std::string(kind.second), count});
  std::ranges::stable_sort(lines, std::greater(), &TallyLine::count);
  return lines;
}

// The file is moved aside first, so that other launches go on appending to a new one.
void shorten(const std::string& path) {
  const FileLock lock(path + ".lock", [] {});
  if (statusOf(path).size <= kLongestTally) return;
  const std::string aside = path + ".old";
  moveFile(path, aside);
  std::string text;
  std::map<Launched, uint64_t> rare;
  size_t kept = 0;
  for (const TallyLine& line : addedUp(aside)) {
    if (line.reason.empty() || ++kept <= kMostReasons) {
      text += line.text();
    } else {
      rare[line.outcome] += line.count;
    }
  }
  for (const auto& [outcome, count] : rare)
    text += TallyLine{outcome, "rare reasons", count}.text();
  appendToFile(path, text);
  removeEmpty(aside);
}

}  // namespace

const OutcomeNames& namesOf(Launched outcome) {
  return kOutcomeNames.at(static_cast<size_t>(outcome));
}

void countLaunch(const std::string& cacheFolder, Launched outcome, const std::string& reason) {
  TallyLine line{outcome, reason.substr(0, kLongestReason)};
  std::ranges::replace_if(line.reason, isSpace, ' ');
  const std::string path = tallyPath(cacheFolder);
  Problems().attempt([&] {
    appendToFile(path, line.text());
    if (statusOf(path).size > kLongestTally) shorten(path);
  });
}

Tally readTally(const std::string& cacheFolder) {
  Tally tally;
  for (const OutcomeNames& names : kOutcomeNames) tally.outcomes.push_back({names});
  std::map<std::pair<std::string_view, std::string>, uint64_t> reasons;
  for (const TallyLine& line : addedUp(tallyPath(cacheFolder))) {
    tally.outcomes[static_cast<size_t>(line.outcome)].count += line.count;
    if (!line.reason.empty()) reasons[{namesOf(line.outcome).group, line.reason}] += line.count;
  }
  for (const auto& [kind, count] : reasons)
    tally.reasons.push_back({kind.first, kind.second, count});
  std::ranges::stable_sort(tally.reasons, std::greater(), &ReasonCount::count);
  return tally;
}

void clearTally(const std::string& cacheFolder) {
  const std::string path = tallyPath(cacheFolder);
  removeEmpty(path);
  if (statusOf(path).exists()) throw Error("cannot remove " + path);
}

}  // namespace kflags
