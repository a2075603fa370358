#include "shrinker.h"

namespace kflags {
namespace {

Formula allOf(const std::vector<Formula>& values) {
  Formula all = always();
  for (const Formula& value : values) all &= value;
  return all;
}

}  // namespace

Shrinker::Shrinker(const BranchMap& map, const Formula& isCompiled,
                   std::function<bool(const Point&)> failsAt)
    : map_(map), rules_(map.valid), failsAt_(std::move(failsAt)) {
  rules_.require(isCompiled);
}

Conjunction Shrinker::rulesWith(const Values& values) const {
  Conjunction rules = rules_;
  for (const Formula& value : values) rules.require(value);
  return rules;
}

// The error appears with all candidates. Each round bisects for the shortest start of the list that
// still fails, whose last value is then needed.
Shrinker::Values Shrinker::fewestOf(Values candidates,
                                    const std::function<Point(const Values&)>& pointWith) {
  Values needed;
  const auto failsWithFirst = [&](size_t count) {
    Values tried = needed;
    tried.insert(tried.end(), candidates.begin(),
                 candidates.begin() + static_cast<ptrdiff_t>(count));
    return failsAt_(pointWith(tried));
  };
  while (!candidates.empty() && !failsWithFirst(0)) {
    size_t passes = 0;
    size_t fails = candidates.size();
    while (passes + 1 < fails) {
      const size_t middle = (passes + fails) / 2;
      (failsWithFirst(middle) ? fails : passes) = middle;
    }
    needed.push_back(candidates[passes]);
    candidates.resize(passes);
  }
  return needed;
}

ShrunkFailure Shrinker::shrink(const Point& failing, const std::vector<Point>& passing) {
  Values changes;
  for (const FreeSwitch& one : map_.switches) {
    if (one.isSet.holdsAt(failing)) changes.push_back(one.stateAt(failing));
  }
  const auto nearestWith = [&](const Values& values) {
    return map_.nearestPoint(rulesWith(values));
  };
  Values needed = fewestOf(std::move(changes), nearestWith);
  Point smallest = nearestWith(needed);
  if (!failsAt_(smallest)) smallest = failing;
  // Only a few values of a number are ever tried, and the error is known for just this one.
  for (const FreeSwitch& one : map_.switches) {
    if (one.isSampled() && one.isSet.holdsAt(smallest)) needed.push_back(one.stateAt(smallest));
  }
  Formula values = neededValues(smallest, allOf(needed), passing);
  return {std::move(smallest), std::move(values)};
}

// The error may also need a switch to stay as it is. So the other switches are moved to a variant
// that is known to pass, or else as far away as they go, and are then brought back.
Formula Shrinker::neededValues(const Point& failing, Formula known,
                               const std::vector<Point>& passing) {
  const auto isCounterExample = [&](const Point& point) {
    Values states = {known};
    for (const FreeSwitch& one : map_.switches) states.push_back(one.stateAt(point));
    return !rulesWith(states).isFalse();
  };
  const auto counterExample = std::ranges::find_if(passing, isCounterExample);
  Values states;
  Values away;
  for (const FreeSwitch& one : map_.switches) {
    const Formula state = one.stateAt(failing);
    const Formula other = counterExample != passing.end() ? one.stateAt(*counterExample) : !state;
    away.push_back(other);
    states.push_back(state);
  }
  const auto farthestWith = [&](Values values) {
    values.push_back(known);
    Conjunction rules = rulesWith(values);
    for (const Formula& other : away) rules.tryToMeet(other);
    return map_.nearestPoint(rules);
  };
  // A value that follows from what is known needs no trial.
  const Conjunction settled = rulesWith({known});
  std::erase_if(states, [&](const Formula& state) { return !settled.allows(!state); });
  return known & allOf(fewestOf(std::move(states), farthestWith));
}

}  // namespace kflags
