#include "kflags/engine/unit_trials.h"

#include "kflags/cache/cache.h"
#include "kflags/engine/memory_keeper.h"
#include "kflags/support/parallel.h"
#include "opencl_checker.h"
#include "pool.h"
#include "precompiler.h"
#include "stages.h"
#include "variant_setups.h"

namespace kflags {

std::string asCompilerMessages(const std::vector<Diagnostic>& errors) {
  std::string text;
  for (const Diagnostic& error : errors) text += render(error, ErrorFormat::kGcc, Color::kOff);
  return text;
}

struct UnitTrials::Tools {
  Tools(const Project& owner, const BuildRequest& asked, Console& output)
      : project(owner),
        request(completedRequest(owner, asked)),
        console(output),
        installed(owner, request, output),
        cache(owner.folder, installed.store, installed.remote.ifInUse()),
        progress(output, request, owner.folder),
        memory(installed.store, progress, request) {
    request.isQuiet = true;
  }

  const Project& project;
  BuildRequest request;
  Console& console;
  const uint64_t limit = cacheLimit();
  ProjectTools installed;
  Cache cache;
  Progress progress;
  MemoryKeeper memory;
};

// The compiles of one call of run().
class UnitTrials::Batch {
 public:
  Batch(Tools& tools, std::span<VariantTrial> trials, std::string_view verb)
      : tools_(tools),
        trials_(trials),
        verb_(verb),
        variants_(trials.size()),
        precompiler_(tools.request, tools.cache.units, tools.memory, tools.progress, queue_,
                     tools.limit) {}

  void run() {
    const Concurrency jobs = tools_.installed.concurrencyFor(tools_.request);
    parallelFor(trials_.size(), jobs.working, [&](size_t i) { prepare(i); });
    std::vector<Step> steps;
    for (size_t i = 0; i < trials_.size(); ++i) addSteps(i, steps);
    parallelFor(steps.size(), jobs, [&](size_t i) { lookUp(steps[i]); });
    std::erase_if(steps, [](const Step& step) { return step.isDone; });
    // As in a build, the longest start first, and a unit's second variant waits for all first ones.
    std::map<std::string_view, int64_t> turns;
    for (const Step& step : steps) {
      const ActionQueue::Rank rank{kCompiling, turns[step.trial->source]++,
                                   -static_cast<int64_t>(step.lookup.expectedMilliseconds)};
      const auto compileStep = [this, &step] {
        compile(step);
        return true;
      };
      queue_.add({compileStep, {}, [rank] { return rank; }});
    }
    queue_.run(jobs);
  }

 private:
  struct Prepared {
    Prepared(Tools& tools, const Selection& selection)
        : variant(tools.project.resolve(selection)),
          planned(tools.project, variant,
                  forThisMachine(makePlan(tools.project, variant, {}), tools.installed.toolchain),
                  GenerateIn::kScratchFolder, tools.console, tools.request.launcher.sharedFolder),
          setups(planned, tools.installed.toolchain, tools.cache.files),
          opencl(planned, tools.request, tools.installed.store, tools.progress) {}

    Variant variant;
    PlannedVariant planned;
    VariantSetups setups;
    OpenclChecker opencl;
  };

  // A trial has several steps if its target is built with several sets of values.
  struct Step {
    size_t variant;
    UnitTrial* trial;
    size_t unit;  // Of the plan's units, or of its OpenCL units.
    bool isDone = false;
    Lookup lookup = {};
  };

  void fail(UnitTrial& trial, std::string messages) {
    const std::lock_guard lock(mutex_);
    // Of several steps, the same one counts whichever ends first.
    if (trial.outcome == UnitTrial::Outcome::kFailed && trial.messages < messages) return;
    trial.outcome = UnitTrial::Outcome::kFailed;
    trial.wasReused = false;
    trial.messages = std::move(messages);
  }

  void prepare(size_t index) {
    throwIfInterrupted();
    try {
      variants_[index] = std::make_unique<Prepared>(tools_, trials_[index].selection);
    } catch (const Error& failure) {
      for (UnitTrial& trial : trials_[index].units)
        fail(trial, asCompilerMessages(failure.diagnostics()));
    }
  }

  void addSteps(size_t index, std::vector<Step>& steps) {
    if (!variants_[index]) return;
    const Plan& plan = variants_[index]->planned.plan;
    std::multimap<std::pair<const Target*, std::string_view>, size_t> units;
    for (const TargetPlan& target : plan.targets) {
      for (const size_t unit : target.units)
        units.insert({{target.target, plan.units[unit].source}, unit});
    }
    for (size_t unit = 0; unit < plan.openclUnits.size(); ++unit)
      units.insert({{plan.openclUnits[unit].target, plan.openclUnits[unit].source}, unit});
    for (UnitTrial& trial : trials_[index].units) {
      const auto [first, end] = units.equal_range({trial.target, trial.source});
      if (first == end)
        throw Error(strf("{} is not built in {}", trial.source, variants_[index]->variant.name));
      for (auto unit = first; unit != end; ++unit) steps.push_back({index, &trial, unit->second});
    }
  }

  static bool isOpencl(const Step& step) { return step.trial->target->kind == TargetKind::kOpencl; }

  CompileRequest requestFor(const Step& step) {
    Prepared& prepared = *variants_[step.variant];
    const Unit& unit = prepared.planned.plan.units[step.unit];
    CompileRequest request = prepared.setups.requestFor(unit);
    request.output = scratch_ / strf("{}/{}", step.variant, unit.output);
    request.launcher = tools_.request.launcherFor(request.setup.command);
    request.verifiesReuse = tools_.request.verifiesReuse;
    return request;
  }

  void lookUp(Step& step) {
    throwIfInterrupted();
    if (isOpencl(step)) return;
    try {
      Prepared& prepared = *variants_[step.variant];
      prepared.setups.of(prepared.planned.plan.units[step.unit].profile);
    } catch (const Error& failure) {
      step.isDone = true;
      return fail(*step.trial, asCompilerMessages(failure.diagnostics()));
    }
    const CompileRequest request = requestFor(step);
    step.lookup = precompiler_.lookUp(request);
    removeEmpty(request.output);
    step.isDone = step.lookup.result.has_value();
    step.lookup.result.reset();
    if (!step.isDone) tools_.progress.expect(1);
  }

  void checkOpencl(const Step& step) {
    OpenclChecker& checker = variants_[step.variant]->opencl;
    checker.check(step.unit);
    const StepResult& result = checker.results()[step.unit];
    if (!result.isMade()) return fail(*step.trial, result.messages);
    const std::lock_guard lock(mutex_);
    if (result.isUnchecked) step.trial->outcome = UnitTrial::Outcome::kUnchecked;
    if (result.state == StepResult::State::kRan) step.trial->wasReused = false;
  }

  void compile(const Step& step) {
    throwIfInterrupted();
    if (isOpencl(step)) return checkOpencl(step);
    Progress& progress = tools_.progress;
    const CompileRequest request = requestFor(step);
    const std::string what = strf("{} {} ({})", verb_, request.source, trials_[step.variant].label);
    progress.starting(what);
    const CompileResult result = precompiler_.compile(request, step.lookup);
    removeEmpty(request.output);
    for (const Diagnostic& one : result.errors) {
      if (one.severity == Severity::kWarning) progress.report(one);
    }
    if (result.state == CompileResult::State::kFailed) {
      fail(*step.trial,
           result.errors.empty() ? result.messages : asCompilerMessages(result.errors));
      progress.failed(what, "");
    } else if (result.state == CompileResult::State::kCompiled) {
      progress.finished(what, result.reason, "");
    } else {
      progress.skipped();
    }
    const std::lock_guard lock(mutex_);
    if (result.state == CompileResult::State::kCompiled) step.trial->wasReused = false;
  }

  Tools& tools_;
  std::span<VariantTrial> trials_;
  std::string_view verb_;
  const TempFolder scratch_{scratchParent()};
  std::vector<std::unique_ptr<Prepared>> variants_;  // Null for one that cannot be planned.
  ActionQueue queue_;
  Precompiler precompiler_;
  std::mutex mutex_;
};

UnitTrials::UnitTrials(const Project& project, const BuildRequest& request, Console& console)
    : tools_(std::make_unique<Tools>(project, request, console)) {}

UnitTrials::~UnitTrials() = default;

Toolchain& UnitTrials::toolchain() { return tools_->installed.toolchain; }

void UnitTrials::run(std::span<VariantTrial> trials, std::string_view verb) {
  Batch(*tools_, trials, verb).run();
}

void UnitTrials::finish() {
  tools_->console.endProgress();
  tools_->installed.remote.awaitUploads();
  tools_->installed.reportOnRemoteCache(tools_->console);
  tools_->cache.save();
  tools_->installed.store.enforceLimit(tools_->limit);
}

}  // namespace kflags
