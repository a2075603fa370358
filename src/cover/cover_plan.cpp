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

struct DraftVariant {
  Point point;
  std::vector<SharedGoal> goals;
};

// Each variant takes every goal that still fits it, in order.
std::vector<DraftVariant> chooseVariants(const BranchMap& map, std::vector<SharedGoal> goals) {
  std::vector<DraftVariant> variants;
  while (!goals.empty()) {
    Conjunction rules = map.valid;
    std::vector<SharedGoal> met;
    std::erase_if(goals, [&](const SharedGoal& goal) {
      throwIfInterrupted();
      // A goal that does not fit a fresh variant fits none.
      if (!tryToMeet(rules, goal)) return met.empty();
      met.push_back(goal);
      return true;
    });
    if (!met.empty()) variants.push_back({map.nearestPoint(rules), std::move(met)});
  }
  return variants;
}

// The goals of the last variants have fitted worst. With those first, fewer variants may do. The
// goals that were together stay so.
std::vector<SharedGoal> reordered(std::vector<DraftVariant> variants, size_t round) {
  if (round % 2 == 0) {
    std::ranges::reverse(variants);
  } else {
    std::ranges::stable_sort(variants, std::greater(), [](const DraftVariant& variant) {
      size_t weight = 0;
      for (const SharedGoal& goal : variant.goals) weight += goal.weight;
      return weight;
    });
  }
  std::vector<SharedGoal> goals;
  for (DraftVariant& variant : variants) extend(goals, std::move(variant.goals));
  return goals;
}

// A variant costs about as much as a few compiles, and far more with --link.
size_t costOf(const std::vector<PlannedCompiles>& plan) {
  constexpr size_t kCostOfVariant = 4;
  size_t cost = 0;
  for (const PlannedCompiles& variant : plan) cost += kCostOfVariant + variant.units.size();
  return cost;
}

}  // namespace

std::vector<PlannedCompiles> planCompiles(BranchMap& map, const CoverGoals& goals,
                                          std::span<const Formula> limits) {
  const std::vector<Alternatives> surely = map.conditions(BranchMap::Certainty::kSurely, limits);
  const std::vector<Alternatives> possibly =
      goals.undecided.empty() ? std::vector<Alternatives>()
                              : map.conditions(BranchMap::Certainty::kPossibly, limits);
  std::vector<SharedGoal> all;
  addGoals(goals.certain, surely, all);
  addGoals(goals.undecided, possibly, all);
  std::ranges::stable_sort(all, std::greater(), &SharedGoal::weight);

  // The effort goes by counts, not by the clock, as all shards must come to the same plan.
  constexpr size_t kMostGoalsTried = 20'000;
  constexpr size_t kMostRounds = 4;
  const size_t rounds = std::clamp<size_t>(kMostGoalsTried / (all.size() + 1), 1, kMostRounds);
  std::vector<PlannedCompiles> best;
  for (size_t round = 0; round < rounds; ++round) {
    std::vector<DraftVariant> variants = chooseVariants(map, std::move(all));
    std::vector<Point> points;
    for (const DraftVariant& variant : variants) points.push_back(variant.point);
    std::vector<PlannedCompiles> plan = chooseUnits(map, goals, limits, points);
    if (round == 0 || costOf(plan) < costOf(best)) best = std::move(plan);
    all = reordered(std::move(variants), round);
  }
  return best;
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
