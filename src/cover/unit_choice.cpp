#include "unit_choice.h"

#include <queue>
#include <utility>

#include "kflags/support/process.h"

namespace kflags {
namespace {

class UnitChooser {
 public:
  UnitChooser(BranchMap& map, const CoverGoals& goals, std::span<const Formula> limits,
              const std::vector<Point>& points)
      : map_(map),
        points_(points),
        lists_(points.size()),
        counts_(map.regions.size()),
        seenAt_(map.regions.size()),
        isCertain_(map.regions.size()) {
    for (const size_t region : goals.certain) isCertain_[region] = true;
    addGroups(goals.certain, &Vocabulary::surely, limits);
    addGroups(goals.undecided, &Vocabulary::possibly, limits);
    for (size_t variant = 0; variant < points.size(); ++variant) {
      throwIfInterrupted();
      for (const std::vector<Visit::Part>& group : groups_) {
        std::vector<uint32_t>& list = lists_[variant].emplace_back();
        for (const Visit::Part& part : group) {
          if (part.when.holdsAt(points[variant]))
            list.push_back(static_cast<uint32_t>(part.region));
        }
      }
    }
  }

  std::vector<PlannedCompiles> choose() {
    std::vector<Compile> chosen = chooseGreedily();
    // A later choice may have made an earlier one needless.
    std::ranges::reverse(chosen);
    std::erase_if(chosen, [&](const Compile& compile) {
      const std::vector<uint32_t> regions = regionsOf(compile, lists_);
      if (std::ranges::any_of(regions, [&](uint32_t one) { return counts_[one] == 1; }))
        return false;
      for (const uint32_t region : regions) --counts_[region];
      return true;
    });
    std::ranges::sort(chosen);

    std::vector<PlannedCompiles> plan;
    std::vector<bool> isLeft = isCertain_;
    for (size_t i = 0; i < chosen.size(); ++i) {
      if (i == 0 || chosen[i].first != chosen[i - 1].first)
        plan.push_back({points_[chosen[i].first], {}, {}});
      plan.back().units.push_back(chosen[i].second);
      for (const uint32_t region : regionsOf(chosen[i], lists_)) {
        if (isLeft[region]) plan.back().regions.push_back(region);
        isLeft[region] = false;
      }
    }
    return plan;
  }

 private:
  using Compile = std::pair<size_t, size_t>;  // A variant and a unit.
  // For each variant and group: the regions that it compiles.
  using Lists = std::vector<std::vector<std::vector<uint32_t>>>;

  // A group has the parts of one visit that are goals of one kind.
  void addGroups(const std::vector<size_t>& regions, Formula (Vocabulary::*judge)(const Formula&),
                 std::span<const Formula> limits) {
    std::vector<bool> isGoal(map_.regions.size());
    for (const size_t region : regions) isGoal[region] = true;
    std::vector<std::optional<size_t>> groupOf(map_.visits.size());
    for (size_t visit = 0; visit < groupOf.size(); ++visit) {
      std::vector<Visit::Part> parts;
      for (const auto& [region, when] : map_.visits[visit].parts) {
        if (isGoal[region]) parts.push_back({region, (map_.words.*judge)(when)});
      }
      if (parts.empty()) continue;
      groupOf[visit] = groups_.size();
      groups_.push_back(std::move(parts));
    }
    groupsOfUnits_.resize(map_.units.size());
    for (size_t unit = 0; unit < map_.units.size(); ++unit) {
      for (const auto& [visit, when] : map_.units[unit].readings) {
        if (const std::optional<size_t> group = groupOf[visit]) {
          groupsOfUnits_[unit].push_back(
              {*group, (map_.words.*judge)(when) & (limits.empty() ? always() : limits[unit])});
        }
      }
    }
  }

  std::vector<uint32_t> regionsOf(const Compile& compile, const Lists& lists) {
    ++search_;
    std::vector<uint32_t> regions;
    for (const auto& [group, when] : groupsOfUnits_[compile.second]) {
      const std::vector<uint32_t>& list = lists[compile.first][group];
      if (list.empty() || !when.holdsAt(points_[compile.first])) continue;
      for (const uint32_t region : list) {
        if (std::exchange(seenAt_[region], search_) != search_) regions.push_back(region);
      }
    }
    return regions;
  }

  // How many regions it would add. The regions that are covered leave `open` on the way.
  size_t gainOf(const Compile& compile, Lists& open) {
    for (const auto& group : groupsOfUnits_[compile.second])
      std::erase_if(open[compile.first][group.value],
                    [&](uint32_t one) { return counts_[one] > 0; });
    return regionsOf(compile, open).size();
  }

  // A compile's gain only ever falls, so it has to be counted anew only when it comes to the top.
  std::vector<Compile> chooseGreedily() {
    using Entry = std::pair<size_t, Compile>;
    const auto isWorse = [](const Entry& a, const Entry& b) {
      return a.first != b.first ? a.first < b.first : a.second > b.second;
    };
    std::priority_queue<Entry, std::vector<Entry>, decltype(isWorse)> queue(isWorse);
    for (size_t variant = 0; variant < points_.size(); ++variant) {
      for (size_t unit = 0; unit < map_.units.size(); ++unit) {
        size_t most = 0;
        for (const auto& group : groupsOfUnits_[unit]) most += lists_[variant][group.value].size();
        if (most > 0) queue.push({most, {variant, unit}});
      }
    }
    Lists open = lists_;
    std::vector<Compile> chosen;
    while (!queue.empty()) {
      throwIfInterrupted();
      const auto [expected, compile] = queue.top();
      queue.pop();
      const size_t gain = gainOf(compile, open);
      if (gain > 0 && gain < expected) queue.push({gain, compile});
      if (gain < expected) continue;
      chosen.push_back(compile);
      for (const uint32_t region : regionsOf(compile, lists_)) ++counts_[region];
    }
    return chosen;
  }

  BranchMap& map_;
  const std::vector<Point>& points_;
  std::vector<std::vector<Visit::Part>> groups_;
  std::vector<std::vector<Case<size_t>>> groupsOfUnits_;
  Lists lists_;
  std::vector<uint32_t> counts_;  // By region: the chosen compiles that have it.
  std::vector<uint64_t> seenAt_;  // By region: the last search that has met it.
  std::vector<bool> isCertain_;
  uint64_t search_ = 0;
};

}  // namespace

std::vector<PlannedCompiles> chooseUnits(BranchMap& map, const CoverGoals& goals,
                                         std::span<const Formula> limits,
                                         const std::vector<Point>& points) {
  return UnitChooser(map, goals, limits, points).choose();
}

}  // namespace kflags
