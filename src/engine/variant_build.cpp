// Queues the probes, compiles, checks and links of one variant, and publishes its artifacts.
#include "variant_build.h"

#include "compile_database.h"
#include "stages.h"

namespace kflags {
namespace {

bool wasMade(const StepResult& result) { return result.isMade(); }
bool wasProven(const StepResult& result) { return result.isProven; }

}  // namespace

VariantBuild::VariantBuild(const PlannedVariant& planned, const BuildRequest& request,
                           Toolchain& toolchain, Cache& cache, Precompiler& precompiler,
                           Progress& progress)
    : planned_(planned),
      request_(request),
      toolchain_(toolchain),
      progress_(progress),
      setups_(planned, toolchain, cache.files),
      outputs_(planned.folder),
      links_(planned, request.dryRun, cache.links, outputs_, progress),
      units_(planned, request, setups_, precompiler, outputs_, progress),
      opencl_(planned, request, cache.store, progress),
      targets_(planned, request.dryRun, units_.results(), setups_, toolchain, outputs_, links_,
               cache.store, progress),
      lookups_(planned.plan.units.size()),
      compilers_(planned.plan.profiles.size()) {}

// Wraps a step so that it is skipped once the variant has stopped, and so that its failure can stop
// the variant.
std::function<bool()> VariantBuild::guarded(std::function<bool()> step) {
  return [this, step = std::move(step)] {
    throwIfInterrupted();
    if (isStopped_) return false;
    try {
      if (step()) return true;
      if (!request_.keepGoing) isStopped_ = true;
    } catch (const Error& failure) {
      if (!request_.isOneOfMany) throw;
      const std::lock_guard lock(mutex_);
      if (errors_.empty()) errors_ = failure.diagnostics();
      isStopped_ = true;
    }
    return false;
  };
}

void VariantBuild::addActionsTo(ActionQueue& queue, Turns& turns) {
  using Id = ActionQueue::Id;
  const Plan& plan = planned_.plan;
  const auto add = [&](auto step, std::vector<Id> needs, std::function<ActionQueue::Rank()> rank) {
    return queue.add({guarded(std::move(step)), std::move(needs), std::move(rank)});
  };

  // A compiler that refuses its options stops the variant before anything is compiled.
  std::vector<Id> probes;
  for (size_t i = 0; i < plan.profiles.size(); ++i) {
    const auto probe = [this, i] {
      const CompileCommand& command = setups_.of(i).command;
      if (request_.measures) compilers_[i] = toolchain_.versionOf(command);
      return true;
    };
    probes.push_back(add(probe, {}, atStage(kProbing)));
  }
  const auto writeDatabase = [this] {
    const auto unplanned =
        request_.targets.empty() ? UnplannedEntries::kDropped : UnplannedEntries::kKept;
    if (!request_.dryRun) writeCompileDatabases(planned_, setups_, unplanned, outputs_);
    return true;
  };
  const Id prepared = add(writeDatabase, probes, atStage(kProbing));

  std::vector<Id> compiles;
  for (size_t i = 0; i < plan.units.size(); ++i) {
    const auto lookUp = [this, i] {
      lookups_[i] = units_.lookUp(i);
      return true;
    };
    const auto compile = [this, i] {
      const std::string cause = toolchain_.toolkitFailure();
      units_.compile(
          i, lookups_[i],
          cause.empty()
              ? ""
              : strf("kflags: note: host code goes without the GPU's toolkit, as {}\n", cause));
      return units_.results()[i].isMade();
    };
    const auto longestFirst = [this, i, &turns] {
      if (units_.results()[i].isMade()) return ActionQueue::Rank{kLookingUp};
      return ActionQueue::Rank{kCompiling, turns[lookups_[i].unit.low]++,
                               -static_cast<int64_t>(lookups_[i].expectedMilliseconds)};
    };
    compiles.push_back(add(compile, {add(lookUp, {prepared}, atStage(kLookingUp))}, longestFirst));
  }

  std::vector<Id> checks;
  for (size_t i = 0; i < plan.openclUnits.size(); ++i)
    checks.push_back(add([this, i] { return opencl_.check(i); }, {}, atStage(kLinking)));

  // Static libraries may need each other, but none needs another's archive to make its own.
  std::vector<Id> targets(plan.targets.size());
  for (const bool archives : {true, false}) {
    for (size_t i = 0; i < plan.targets.size(); ++i) {
      const TargetPlan& target = plan.targets[i];
      if ((target.target->kind == TargetKind::kStatic) != archives) continue;
      if (target.isLinked()) progress_.expect(1);
      std::vector<Id> needs = {
          add([this, i] { return targets_.makeStamp(i); }, {prepared}, atStage(kStamping))};
      for (const size_t unit :
           target.target->resolvesDeviceSymbols ? unitsWithArchives(plan, target) : target.units)
        needs.push_back(compiles[unit]);
      for (const size_t unit : target.openclUnits) needs.push_back(checks[unit]);
      for (const size_t library : archives ? std::vector<size_t>() : target.libraries)
        needs.push_back(targets[library]);
      targets[i] = add([this, i] { return targets_.make(i); }, needs, atStage(kLinking));
    }
  }
}

bool VariantBuild::holdsForAll(bool (*test)(const StepResult&)) const {
  return errors_.empty() && std::ranges::all_of(units_.results(), test) &&
         std::ranges::all_of(opencl_.results(), test) &&
         std::ranges::all_of(targets_.results(), test);
}

std::optional<std::vector<WatchedFile>> VariantBuild::finish() {
  if (request_.dryRun) return std::nullopt;
  const Plan& plan = planned_.plan;
  for (size_t i = 0; i < plan.targets.size(); ++i) {
    const auto isThere = [&](const std::string& artifact) {
      return statusOf(joinPath(planned_.folder, artifact)).kind != FileStatus::Kind::kMissing;
    };
    if (!targets_.results()[i].isMade() && std::ranges::any_of(plan.targets[i].artifacts, isThere))
      isHeldBack_ = true;
  }
  const bool isComplete = holdsForAll(wasMade);
  if (isHeldBack_ && outputs_.hasStaged()) {
    progress_.note(strf("the artifacts in {} stay as they were, so that they agree with each other",
                        shownPath(planned_.folder)));
  }
  const auto publish = [&] {
    for (const std::string& name : outputs_.publish(planned_.valuesDigest())) {
      progress_.note(strf("removed {}, as a file that it loads now has other values",
                          shownPath(joinPath(planned_.folder, name))));
    }
    return true;
  };
  isStopped_ = false;
  if (!isHeldBack_ && !guarded(publish)()) return std::nullopt;
  if (isComplete && request_.targets.empty()) outputs_.removeLeftovers();
  outputs_.save();
  return isComplete && holdsForAll(wasProven) ? std::optional(outputs_.currentFiles())
                                              : std::nullopt;
}

BuildReport VariantBuild::report() const {
  if (!errors_.empty()) {
    BuildReport refusal = BuildReport::refusal(planned_.variant.name, Error(errors_));
    refusal.folder = planned_.folder;
    return refusal;
  }
  BuildReport report = reportOf(planned_, units_.results(), opencl_.results(), targets_.results());
  for (const std::string& compiler : compilers_) {
    if (!compiler.empty()) addOnce(report.compilers, compiler);
  }
  if (isHeldBack_) report.artifacts.clear();
  return report;
}

}  // namespace kflags
