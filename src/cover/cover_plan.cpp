#include "cover_plan.h"

#include "kflags/support/process.h"
#include "unit_choice.h"

namespace kflags {
namespace {

// The regions that have one condition.
struct SharedGoal {
  const Alternatives* condition;
  size_t weight;
};

void addGoals(const std::vector<size_t>& regions, const std::vector<Alternatives>& conditions,
              std::vector<SharedGoal>& goals) {
  std::map<std::vector<int>, size_t> known;
  for (const size_t region : regions) {
    std::vector<int> ids;
    for (const Formula& piece : conditions[region].pieces()) ids.push_back(piece.id());
    if (ids.empty()) continue;
    const auto [entry, isNew] = known.try_emplace(std::move(ids), goals.size());
    if (isNew) goals.push_back({&conditions[region], 0});
    ++goals[entry->second].weight;
  }
}

bool tryToMeet(Conjunction& rules, const SharedGoal& goal) {
  return std::ranges::any_of(goal.condition->pieces(),
                             [&](const Formula& way) { return rules.tryToMeet(way); });
}

// Each variant takes every goal that still fits it, in order.
std::vector<Point> chooseVariants(const BranchMap& map, std::vector<SharedGoal> goals) {
  std::vector<Point> points;
  while (!goals.empty()) {
    Conjunction rules = map.valid;
    bool hasAny = false;
    // A goal that does not fit a fresh variant fits none.
    std::erase_if(goals, [&](const SharedGoal& goal) {
      throwIfInterrupted();
      const bool wasFresh = !hasAny;
      const bool fits = tryToMeet(rules, goal);
      hasAny = hasAny || fits;
      return fits || wasFresh;
    });
    if (hasAny) points.push_back(map.nearestPoint(rules));
  }
  return points;
}

}  // namespace

std::vector<PlannedCompiles> planCompiles(BranchMap& map, const CoverGoals& goals,
                                          std::span<const Formula> limits) {
  const std::vector<Alternatives> surely = map.conditions(BranchMap::Certainty::kSurely, limits);
  const std::vector<Alternatives> possibly =
      goals.hopeful.empty() ? std::vector<Alternatives>()
                            : map.conditions(BranchMap::Certainty::kPossibly, limits);
  std::vector<SharedGoal> all;
  addGoals(goals.certain, surely, all);
  addGoals(goals.hopeful, possibly, all);
  std::ranges::stable_sort(all, std::greater(), &SharedGoal::weight);
  return chooseUnits(map, goals, limits, chooseVariants(map, std::move(all)));
}

void forEachCompiledRegion(BranchMap& map, const Point& point, std::span<const size_t> units,
                           const std::function<void(size_t region)>& visit) {
  std::vector<bool> isDone(map.visits.size());
  for (const size_t unit : units) {
    for (const MappedUnit::Reading& reading : map.units[unit].readings) {
      if (isDone[reading.visit] || !map.words.surely(reading.when).holdsAt(point)) continue;
      isDone[reading.visit] = true;
      for (const Visit::Part& part : map.visits[reading.visit].parts) {
        if (map.words.surely(part.when).holdsAt(point)) visit(part.region);
      }
    }
  }
}

}  // namespace kflags
