// Plans, compiles, and plans again around the failures, until nothing more can be covered.
#include "changed_regions.h"
#include "failure_causes.h"
#include "mapped_project.h"
#include "option_configs.h"

namespace kflags {
namespace {

class CoverRun {
 public:
  // With `earlier` results, only what was out of their reach is covered.
  CoverRun(const MappedProject& mapped, const ChangedRegions* changed, const CoverResults* earlier,
           UnitTrials& trials, Console& console)
      : mapped_(mapped),
        request_(mapped.request),
        map_(*mapped.map),
        changed_(changed),
        earlier_(earlier),
        console_(console),
        attempts_(mapped.project, request_, map_, trials, console),
        causes_(mapped.project, request_, map_, attempts_),
        isCovered_(map_.regions.size()),
        isWanted_(map_.regions.size()) {}

  CoverResults run() {
    std::vector<PlannedCompiles> plan = firstPlan();
    while (!plan.empty()) {
      if (!request_.onlyLists) announce(plan);
      plan = request_.onlyLists ? list(plan) : compile(plan);
    }
    if (request_.links) link();
    return finish();
  }

 private:
  [[nodiscard]] bool isAsked(size_t region) const {
    const MappedFile& file = map_.files[map_.regions[region].file];
    return (changed_ != nullptr ? changed_->has(region) : map_.regions[region].hasContent) &&
           (earlier_ == nullptr || isOutOfReach(*earlier_, file.name, region - file.firstRegion));
  }

  std::vector<PlannedCompiles> firstPlan() {
    CoverGoals goals;
    for (size_t i = 0; i < map_.regions.size(); ++i) {
      if (!isAsked(i)) continue;
      if (mapped_.regions.reach[i] == Reach::kReachable) goals.certain.push_back(i);
      if (mapped_.regions.reach[i] == Reach::kUndecided) goals.undecided.push_back(i);
    }
    std::vector<PlannedCompiles> plan = planCompiles(map_, goals, {});
    uint64_t position = 0;
    std::erase_if(plan, [&](const PlannedCompiles& /*variant*/) {
      return !request_.shard.holds(position++);
    });
    for (const PlannedCompiles& variant : plan) {
      for (const size_t region : variant.regions) isWanted_[region] = true;
    }
    return plan;
  }

  void announce(const std::vector<PlannedCompiles>& plan) {
    size_t compiles = 0;
    for (const PlannedCompiles& variant : plan) compiles += variant.units.size();
    console_.print(strf("{} {} of {}.",
                        variants_.empty() ? "Planned" : "To get around the failures, planned",
                        counted(compiles, "compile"), counted(plan.size(), "variant")));
  }

  // `passed` are those of the variant's units that have compiled.
  void addVariant(const PlannedCompiles& planned, std::span<const size_t> passed) {
    const Selection selection = selectionAt(map_, request_, planned.point);
    CoveringVariant variant{"", defineOptions(selection), {}};
    // Its compiles report a variant that does not resolve.
    Problems().attempt([&] { variant.name = mapped_.project.resolve(selection).name; });
    for (const size_t unit : planned.units) variant.sources.push_back(map_.units[unit].source);
    forEachCompiledRegion(map_, planned.point, passed, [&](size_t region) {
      if (!isCovered_[region] && isAsked(region) && map_.regions[region].isBranch())
        ++variant.branches;
      isCovered_[region] = true;
    });
    variants_.push_back(std::move(variant));
    points_.push_back(planned.point);
  }

  std::vector<PlannedCompiles> list(const std::vector<PlannedCompiles>& plan) {
    for (const PlannedCompiles& variant : plan) addVariant(variant, variant.units);
    return {};
  }

  // Returns the plan for what is left.
  std::vector<PlannedCompiles> compile(const std::vector<PlannedCompiles>& plan) {
    const auto attempts = attempts_.compile(plan, variants_.size() + 1);
    std::vector<const Attempt*> failures;
    for (size_t i = 0; i < plan.size(); ++i) {
      std::vector<size_t> passed;
      for (const Attempt* attempt : attempts[i]) {
        if (attempt->outcome == UnitTrial::Outcome::kPassed) passed.push_back(attempt->unit);
        if (attempt->outcome == UnitTrial::Outcome::kUnchecked) unchecked_.insert(attempt->unit);
        if (attempt->hasFailed()) failures.push_back(attempt);
        reused_ += attempt->wasReused ? 1 : 0;
      }
      addVariant(plan[i], passed);
      variants_.back().hasFailed = std::ranges::any_of(attempts[i], &Attempt::hasFailed);
    }
    if (failures.empty()) return {};
    causes_.explain(failures);
    CoverGoals goals;
    for (size_t region = 0; region < isWanted_.size(); ++region) {
      if (isWanted_[region] && !isCovered_[region]) goals.certain.push_back(region);
    }
    std::vector<Formula> limits = causes_.limits();
    for (const size_t unit : unchecked_) limits[unit] = {};
    return planCompiles(map_, goals, limits);
  }

  void link() {
    std::vector<size_t> chosen;
    std::vector<Point> points;
    std::set<std::string> names;
    for (size_t i = 0; i < variants_.size(); ++i) {
      if (variants_[i].hasFailed || causes_.stopsAnyUnitAt(points_[i]) ||
          !names.insert(variants_[i].name).second)
        continue;
      chosen.push_back(i);
      points.push_back(points_[i]);
    }
    const auto attempts = attempts_.build(points);
    std::vector<const Attempt*> failures;
    for (size_t i = 0; i < chosen.size(); ++i) {
      std::ranges::copy_if(attempts[i], std::back_inserter(failures), &Attempt::hasFailed);
      variants_[chosen[i]].hasFailed = std::ranges::any_of(attempts[i], &Attempt::hasFailed);
    }
    causes_.explain(failures);
  }

  CoverResults finish() {
    CoverResults results = mapped_.results(isCovered_, [&](size_t region) {
      if (!isWanted_[region])
        return request_.shard.count > 1 ? kLeftToOtherShard : "it was not asked for";
      const bool isUnchecked = std::ranges::any_of(
          unchecked_, [&](size_t unit) { return !map_.conditionIn(unit, region).isFalse(); });
      return isUnchecked ? "no OpenCL device is there to compile it"
                         : "the compiles that get here fail";
    });
    results.kind = request_.onlyLists ? CoverResults::Kind::kListed : CoverResults::Kind::kCompiled;
    results.variants = std::move(variants_);
    results.reused = reused_;
    results.shrinkingCompiles = attempts_.retryCount();
    results.failures = causes_.report();
    results.revision = request_.revision;
    if (changed_ != nullptr) changed_->narrow(results);
    return results;
  }

  const MappedProject& mapped_;
  const CoverRequest& request_;
  BranchMap& map_;
  const ChangedRegions* changed_;  // Null if all regions count.
  const CoverResults* earlier_;
  Console& console_;
  Attempts attempts_;
  FailureCauses causes_;
  std::vector<bool> isCovered_;  // These two are by region.
  std::vector<bool> isWanted_;
  std::set<size_t> unchecked_;  // Units for which there is no compiler.
  std::vector<CoveringVariant> variants_;
  std::vector<Point> points_;  // For each variant.
  size_t reused_ = 0;
};

}  // namespace

CoverResults cover(const Project& project, const CoverRequest& request, Console& console) {
  CoverResults results;
  withSolver(project, [&] {
    const bool isForChanges = !request.revision.empty();
    const auto changes = isForChanges ? changesSince(request.revision, project.folder)
                                      : std::map<std::string, LineChanges>();
    UnitTrials trials(project, request.build, console);
    const auto run = [&](const CoverRequest& asked, const CoverResults* earlier) {
      const MappedProject mapped(project, asked,
                                 {.selection = asked.selection, .pinsConfigs = earlier == nullptr},
                                 trials);
      std::optional<ChangedRegions> changed;
      if (isForChanges) changed.emplace(project, *mapped.map, changes);
      return CoverRun(mapped, changed ? &*changed : nullptr, earlier, trials, console).run();
    };
    results = run(request, nullptr);
    for (const CoverRequest& asked : requestsForOptionConfigs(project, request)) {
      const std::string& config = asked.selection.configs[0];
      try {
        addResultsOfConfig(results, run(asked, &results), config);
      } catch (const Error& failure) {
        results.missing.push_back(
            {.subject = failure.what(), .condition = "the configuration is " + config});
      }
    }
    trials.finish();
  });
  return results;
}

}  // namespace kflags
