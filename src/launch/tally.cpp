#include "kflags/launch/tally.h"

#include <map>

#include "kflags/support/counter_file.h"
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

CounterFile launchCounters(const std::string& cacheFolder) {
  return CounterFile(joinPath(cacheFolder, "kflags-launches-v2"));
}

}  // namespace

const OutcomeNames& namesOf(Launched outcome) {
  return kOutcomeNames.at(static_cast<size_t>(outcome));
}

void countLaunch(const std::string& cacheFolder, Launched outcome, const std::string& reason) {
  launchCounters(cacheFolder).add({{std::string(namesOf(outcome).key), 1, reason}});
}

Tally readTally(const std::string& cacheFolder) {
  Tally tally;
  for (const OutcomeNames& names : kOutcomeNames) tally.outcomes.push_back({names});
  std::map<std::pair<std::string_view, std::string>, uint64_t> reasons;
  for (const CounterFile::Count& one : launchCounters(cacheFolder).totals()) {
    const auto outcome = std::ranges::find(tally.outcomes, one.key, &LaunchCount::key);
    if (outcome == tally.outcomes.end()) continue;
    outcome->count += one.count;
    if (!one.reason.empty()) reasons[{outcome->group, one.reason}] += one.count;
  }
  for (const auto& [kind, count] : reasons)
    tally.reasons.push_back({kind.first, kind.second, count});
  std::ranges::stable_sort(tally.reasons, std::greater(), &ReasonCount::count);
  return tally;
}

void clearTally(const std::string& cacheFolder) { launchCounters(cacheFolder).clear(); }

}  // namespace kflags
