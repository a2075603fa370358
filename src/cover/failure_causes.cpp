#include "failure_causes.h"

#include "kflags/branches/error_rules.h"
#include "kflags/support/parallel.h"
#include "shrinker.h"

namespace kflags {
namespace {

// After so many ways to one error, no more compiles are spent on its line.
constexpr size_t kMostWays = 3;

std::string repeatCommand(const CoverRequest& request, const std::string& target,
                          const Strings& args) {
  Strings words = {"kflags", "build", "-k"};
  if (!target.empty()) words.push_back(target);
  const auto addEach = [&](const char* option, const Strings& values) {
    for (const std::string& value : values) {
      if (!value.empty()) extend(words, {option, value});
    }
  };
  addEach("-m", {request.manifest});
  addEach("-c", request.selection.configs);
  addEach("--option", request.selection.options);
  addEach("--bind", request.selection.binds);
  addEach("--nvcc", {request.build.nvcc});
  extend(words, args);
  return commandLine(words);
}

}  // namespace

FailureCauses::FailureCauses(const Project& project, const CoverRequest& request, BranchMap& map,
                             Attempts& attempts)
    : project_(project), request_(request), map_(map), attempts_(attempts) {}

Formula FailureCauses::whereCompiled(const Cause& cause, size_t unit) const {
  if (unit == kWholeBuild) return always();
  return cause.region == Region::kNone ? map_.units[unit].isBuilt
                                       : map_.conditionIn(unit, cause.region);
}

void FailureCauses::explain(const std::vector<const Attempt*>& failures) {
  std::map<size_t, std::vector<Point>> passing;
  for (const Attempt* failure : failures) {
    const ToolError& error = failure->errors[0];
    auto cause = std::ranges::find(causes_, error.identity, &Cause::identity);
    if (cause == causes_.end()) {
      cause = causes_.insert(cause, {error.identity});
      if (const std::optional<size_t> file =
              error.file.empty() ? std::nullopt : map_.findFile(error.file))
        cause->region = map_.regionAt(*file, error.line);
    }
    // An error may name a line that is not compiled, as one in a directive does, or one after
    // #line.
    while (cause->region != Region::kNone &&
           !whereCompiled(*cause, failure->unit).holdsAt(failure->point))
      cause->region = map_.regions[cause->region].parent;
    cause->failures.push_back(failure);
    if (!passing.contains(failure->unit))
      passing[failure->unit] = attempts_.passingPointsOf(failure->unit);
  }
  std::mutex solver;
  parallelFor(causes_.size(), jobsFor(request_.build), [&](size_t i) {
    std::unique_lock lock(solver);
    shrink(causes_[i], passing, lock);
  });
}

void FailureCauses::shrink(Cause& cause, const std::map<size_t, std::vector<Point>>& passing,
                           std::unique_lock<std::mutex>& lock) {
  // A small host source is the quickest to try again.
  std::vector<const Attempt*> failures = cause.failures;
  std::ranges::stable_sort(failures, {}, [&](const Attempt* one) {
    return std::pair(one->failedStep.ends_with(".cu"),
                     statusOf(joinPath(project_.folder, one->failedStep)).size);
  });
  for (const Attempt* failure : failures) {
    if (cause.values.holdsAt(failure->point)) continue;
    if (++cause.ways > kMostWays) return;
    const size_t unit = failure->unit;
    Shrinker shrinker(map_, whereCompiled(cause, unit), [&](const Point& point) {
      return attempts_.retry(point, unit, lock).hasError(cause.identity);
    });
    if (cause.smallest == nullptr) {
      const ShrunkFailure shrunk = shrinker.shrink(failure->point, passing.at(unit));
      cause.smallest = &attempts_.retry(shrunk.smallest, unit, lock);
      cause.values = shrunk.values;
      tryNearerUnit(cause, lock);
    }
    if (!cause.values.holdsAt(failure->point))
      cause.values |= shrinker.neededValues(failure->point, always(), passing.at(unit));
  }
}

// Some of the options may only have been needed for the unit to include the header with the error.
void FailureCauses::tryNearerUnit(Cause& cause, std::unique_lock<std::mutex>& lock) {
  std::vector<Formula> conditions;
  for (size_t unit = 0; unit < map_.units.size() && cause.region != Region::kNone; ++unit)
    conditions.push_back(cause.values & whereCompiled(cause, unit));
  const auto nearest = map_.nearestMeeting(conditions);
  if (!nearest ||
      map_.definesAt(nearest->first).size() >= map_.definesAt(cause.smallest->point).size())
    return;
  const Attempt& attempt = attempts_.retry(nearest->first, nearest->second, lock);
  if (attempt.hasError(cause.identity)) cause.smallest = &attempt;
}

// An error in a header or in the manifest that has stopped two units stops all, unless one has got
// past it.
std::set<size_t> FailureCauses::unitsStoppedBy(const Cause& cause) const {
  std::set<size_t> units = {cause.smallest->unit};
  for (const Attempt* failure : cause.failures) units.insert(failure->unit);
  const auto getsPast = [&](const Attempt& attempt) {
    return attempt.outcome == UnitTrial::Outcome::kPassed && attempt.unit != kWholeBuild &&
           cause.values.holdsAt(attempt.point) &&
           whereCompiled(cause, attempt.unit).holdsAt(attempt.point);
  };
  const bool isShared =
      cause.region != Region::kNone ||
      cause.failures[0]->errors[0].file ==
          realPath(joinPath(project_.folder, fileName(project_.manifest->document->name())));
  if (units.size() < 2 || !isShared || std::ranges::any_of(attempts_.all(), getsPast)) return units;
  for (size_t unit = 0; unit < map_.units.size(); ++unit) units.insert(unit);
  return units;
}

std::vector<Formula> FailureCauses::limits() const {
  std::vector<Formula> limits(map_.units.size(), always());
  for (const Cause& cause : causes_) {
    const Formula values = cause.ways > kMostWays ? always() : cause.values;
    for (const size_t unit : unitsStoppedBy(cause)) {
      if (unit != kWholeBuild)
        limits[unit] = limits[unit].without(values & whereCompiled(cause, unit));
    }
  }
  return limits;
}

bool FailureCauses::stopsAnyUnitAt(const Point& point) const {
  return std::ranges::any_of(causes_,
                             [&](const Cause& cause) { return conditionOf(cause).holdsAt(point); });
}

Alternatives FailureCauses::conditionOf(const Cause& cause) const {
  Alternatives condition;
  for (const size_t unit : unitsStoppedBy(cause))
    condition.add(cause.values & whereCompiled(cause, unit));
  return condition;
}

CoverFailure FailureCauses::failureOf(const Cause& cause) const {
  const Attempt& attempt = *cause.smallest;
  const auto found = std::ranges::find(attempt.errors, cause.identity, &ToolError::identity);
  const ToolError& error = found != attempt.errors.end() ? *found : cause.failures[0]->errors[0];
  CoverFailure failure;
  const std::string folder = realPath(project_.folder);
  const bool isOwn = !error.file.empty() && map_.findFile(error.file);
  const std::string file = isOwn ? relativePath(error.file, folder)
                                 : std::string(pathWithin(error.file, folder).value_or(error.file));
  failure.places = {{file, error.line, error.message}};
  failure.args = defineOptions(selectionAt(map_, request_, attempt.point));
  failure.source = attempt.failedStep;
  // Under another target's values, the unit's own target may not be the one that its name builds.
  const bool namesTarget = std::ranges::all_of(project_.manifest->targets,
                                               [](const Target& one) { return one.set.empty(); });
  const std::string& target =
      attempt.unit == kWholeBuild ? attempt.failedStep : map_.units[attempt.unit].target->name;
  failure.command = repeatCommand(request_, namesTarget ? target : "", failure.args);
  // With no -D to blame, the current values fail, and a constraint would rule those out.
  if (!failure.args.empty()) {
    const bool setsNumber = std::ranges::any_of(map_.switches, [&](const FreeSwitch& one) {
      return one.isSampled() && one.isSet.holdsAt(attempt.point);
    });
    const auto shortening =
        setsNumber ? BranchMap::Shortening::kNone : BranchMap::Shortening::kByRules;
    failure.constraint =
        constraintText(map_.constraintAgainst(conditionOf(cause), shortening),
                       strf("Otherwise {} does not {}.", failure.nameOf(failure.places[0]),
                            attempt.unit == kWholeBuild ? "link" : "compile"));
  }
  failure.messages = attempt.messages;
  failure.compiles = cause.failures.size();
  return failure;
}

// Two lines that never compile are two bugs, unless they fail in the same words. Lines that fail
// only for one combination of values are one failure of that combination.
std::vector<CoverFailure> FailureCauses::report() const {
  std::vector<CoverFailure> failures;
  std::vector<std::pair<Alternatives, const Cause*>> firsts;  // For each failure.
  const auto implies = [&](const Alternatives& a, const Alternatives& b) {
    return std::ranges::none_of(a.pieces(), [&](Formula rest) {
      for (const Formula& piece : b.pieces()) rest = rest.without(piece);
      return map_.valid.allows(rest);
    });
  };
  for (const Cause& cause : causes_) {
    CoverFailure failure = failureOf(cause);
    Alternatives condition = conditionOf(cause);
    size_t same = 0;
    for (; same < failures.size(); ++same) {
      const bool areAlike = failures[same].places[0].message == failure.places[0].message ||
                            (!cause.values.isTrue() && !firsts[same].second->values.isTrue());
      if (areAlike && implies(condition, firsts[same].first) &&
          implies(firsts[same].first, condition))
        break;
    }
    if (same == failures.size()) {
      failures.push_back(std::move(failure));
      firsts.emplace_back(std::move(condition), &cause);
    } else {
      failures[same].places.push_back(failure.places[0]);
      failures[same].compiles += failure.compiles;
    }
  }
  std::ranges::stable_sort(failures, {}, [](const CoverFailure& one) {
    return std::tuple(one.args.size(), one.places[0].file, one.places[0].line);
  });
  return failures;
}

}  // namespace kflags
