#include "attempts.h"

namespace kflags {

Selection selectionAt(const BranchMap& map, const CoverRequest& request, const Point& point) {
  Selection selection = request.selection;
  extend(selection.defines, map.definesAt(point));
  return selection;
}

Strings defineOptions(const Selection& selection) {
  Strings options;
  for (const std::string& define : selection.defines) options.push_back("-D" + define);
  return options;
}

bool Attempt::hasError(const std::string& identity) const {
  return std::ranges::any_of(errors,
                             [&](const ToolError& one) { return one.identity == identity; });
}

Attempts::Attempts(const Project& project, const CoverRequest& request, const BranchMap& map,
                   UnitTrials& trials, Console& console)
    : project_(project), request_(request), map_(map), trials_(trials), console_(console) {}

Attempt& Attempts::add(const Point& point, size_t unit, const UnitTrial& trial) {
  Attempt& attempt = attempts_.emplace_back(
      Attempt{point, unit, trial.outcome, trial.wasReused, trial.source, trial.messages});
  if (attempt.hasFailed())
    attempt.errors = errorsIn(attempt.messages, project_.folder, [&](const std::string& path) {
      return !path.empty() && map_.findFile(path);
    });
  known_[{map_.definesAt(point), unit}] = &attempt;
  return attempt;
}

std::vector<std::vector<const Attempt*>> Attempts::compile(const std::vector<PlannedCompiles>& plan,
                                                           size_t first) {
  std::vector<VariantTrial> trials;
  for (const PlannedCompiles& variant : plan) {
    trials.push_back({selectionAt(map_, request_, variant.point), strf("variant {}", first++), {}});
    for (const size_t unit : variant.units)
      trials.back().units.push_back({map_.units[unit].target, map_.units[unit].source});
  }
  trials_.run(trials, "compile");
  std::vector<std::vector<const Attempt*>> attempts(plan.size());
  for (size_t i = 0; i < plan.size(); ++i) {
    for (size_t k = 0; k < plan[i].units.size(); ++k)
      attempts[i].push_back(&add(plan[i].point, plan[i].units[k], trials[i].units[k]));
  }
  return attempts;
}

std::vector<BuildReport> Attempts::buildIn(const Project& project,
                                           const std::vector<Point>& points) {
  std::vector<Variant> variants;
  for (const Point& point : points)
    variants.push_back(project.resolve(selectionAt(map_, request_, point)));
  BuildRequest request = request_.build;
  request.isOneOfMany = request.keepGoing = request.isQuiet = true;
  return kflags::build(project, variants, request, console_);
}

// The first attempt stands for the whole build. Those of the sources that have failed follow.
std::vector<const Attempt*> Attempts::addBuild(const Point& point, const BuildReport& report) {
  UnitTrial whole{nullptr, ""};
  std::vector<const Attempt*> attempts = {nullptr};
  for (size_t i = 0; i < report.failed.size(); ++i) {
    const UnitTrial step{nullptr, report.failed[i], UnitTrial::Outcome::kFailed, false,
                         report.failureMessages[i]};
    const auto unit = std::ranges::find_if(map_.units, [&](const MappedUnit& one) {
      return one.source == step.source && one.isBuilt.holdsAt(point);
    });
    if (unit != map_.units.end()) {
      attempts.push_back(&add(point, unit - map_.units.begin(), step));
    } else {
      whole = {nullptr, whole.source.empty() ? step.source : whole.source, step.outcome, false,
               whole.messages + step.messages};
    }
  }
  if (!report.errors.empty()) whole.outcome = UnitTrial::Outcome::kFailed;
  whole.messages += asCompilerMessages(report.errors);
  if (!report.ok && whole.outcome == UnitTrial::Outcome::kPassed)
    whole.outcome = UnitTrial::Outcome::kUnchecked;
  attempts[0] = &add(point, kWholeBuild, whole);
  return attempts;
}

std::vector<std::vector<const Attempt*>> Attempts::build(const std::vector<Point>& points) {
  const std::vector<BuildReport> reports = buildIn(project_, points);
  std::vector<std::vector<const Attempt*>> attempts;
  for (size_t i = 0; i < points.size(); ++i) attempts.push_back(addBuild(points[i], reports[i]));
  return attempts;
}

const Attempt& Attempts::retry(const Point& point, size_t unit,
                               std::unique_lock<std::mutex>& lock) {
  const Strings defines = map_.definesAt(point);
  if (const auto known = known_.find({defines, unit}); known != known_.end()) return *known->second;
  ++retries_;
  if (unit == kWholeBuild) {
    // A build takes all the cores, so the lock stays.
    const TempFolder scratch{scratchParent()};
    Project elsewhere = project_;
    elsewhere.outputRoot = scratch.path();
    return *addBuild(point, buildIn(elsewhere, {point})[0])[0];
  }
  VariantTrial trial{selectionAt(map_, request_, point),
                     counted(defines.size(), "switch", "es"),
                     {{map_.units[unit].target, map_.units[unit].source}}};
  {
    lock.unlock();
    const std::shared_ptr<void> relock(nullptr, [&](void* /*nothing*/) { lock.lock(); });
    trials_.run({&trial, 1}, "shrink");
  }
  return add(point, unit, trial.units[0]);
}

std::vector<Point> Attempts::passingPointsOf(size_t unit) const {
  std::vector<Point> points;
  for (const Attempt& attempt : attempts_) {
    if (attempt.unit == unit && attempt.outcome == UnitTrial::Outcome::kPassed)
      points.push_back(attempt.point);
  }
  return points;
}

}  // namespace kflags
