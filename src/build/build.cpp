// The order of a build: what is up to date, what the cache has, compiles by length, then links.
#include <thread>

#include "kflags/support/parallel.h"
#include "variant_build.h"

namespace kflags {
namespace {

// Returns the first tick of the files' clock after `time`. A file that was written before `time` is
// older than that, and one that is written from now on is not.
int64_t nextTick(int64_t time) {
  while (fileClock() <= time) std::this_thread::sleep_for(std::chrono::microseconds(200));
  return fileClock();
}

class Scheduler {
 public:
  Scheduler(const std::vector<VariantBuild*>& variants, Session& session, unsigned jobs)
      : variants_(variants), session_(session), jobs_(jobs) {}

  void compile() {
    std::vector<CompileStep*> steps;
    for (VariantBuild* variant : variants_) {
      for (CompileStep& step : variant->open(session_)) steps.push_back(&step);
      session_.progress.expect(variant->linkCount());
    }
    parallelFor(steps.size(), jobs_, [&](size_t i) {
      throwIfInterrupted();
      steps[i]->reuse();
    });
    std::vector<std::pair<uint64_t, CompileStep*>> pending;
    for (CompileStep* step : steps) {
      if (step->result().state == StepResult::State::kPending)
        pending.emplace_back(step->expectedMilliseconds(), step);
    }
    std::stable_sort(pending.begin(), pending.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    session_.progress.expect(pending.size());
    runJobs(pending.size(), [&](size_t i) {
      pending[i].second->run();
      return pending[i].second->result().state != StepResult::State::kFailed;
    });
  }

  void link() {
    while (!stopped_) {
      std::vector<std::pair<VariantBuild*, size_t>> ready;
      for (VariantBuild* variant : variants_) {
        for (const size_t target : variant->linksReady()) ready.emplace_back(variant, target);
      }
      if (ready.empty()) return;
      runJobs(ready.size(), [&](size_t i) { return ready[i].first->link(ready[i].second); });
    }
  }

 private:
  void runJobs(size_t count, const std::function<bool(size_t)>& job) {
    parallelFor(count, jobs_, [&](size_t i) {
      if (!stopped_ && !job(i) && !session_.request.keepGoing) stopped_ = true;
    });
  }

  const std::vector<VariantBuild*>& variants_;
  Session& session_;
  unsigned jobs_;
  std::atomic<bool> stopped_ = false;
};

void buildStale(const Project& project, const std::vector<VariantBuild*>& variants,
                const BuildRequest& request, Toolbox& toolbox, Console& console) {
  const int64_t generatedAt = fileClock();
  const uint64_t limit = cacheLimit();
  const unsigned jobs = request.jobs > 0 ? request.jobs : usableCores();
  std::vector<Recipe*> recipes;
  for (VariantBuild* variant : variants) {
    for (Recipe& recipe : variant->makeRecipes(toolbox)) recipes.push_back(&recipe);
  }
  parallelFor(recipes.size(), jobs, [&](size_t i) { recipes[i]->probe(toolbox); });

  Cache cache(cacheFolder(project.outputRoot),
              request.dryRun ? Cache::Access::kReadOnly : Cache::Access::kReadWrite, console);
  FileTable files(project.folder, cache, nextTick(generatedAt));
  Session session{project,
                  request,
                  toolbox,
                  cache,
                  files,
                  InputStore(cache, files),
                  Scanner(variants[0]->symbols(), project.folder),
                  Progress(console, request, project.folder)};
  Scheduler scheduler(variants, session, jobs);
  scheduler.compile();
  scheduler.link();
  console.endProgress();

  const std::optional<std::vector<WatchedFile>> watched = files.watched();
  for (VariantBuild* variant : variants) variant->close(watched);
  files.save();
  cache.enforceLimit(limit);
}

}  // namespace

std::vector<BuildReport> build(const Project& project, std::span<const Variant> variants,
                               const BuildRequest& request, Console& console) {
  if (project.manifest->targets.empty()) {
    throw Error(
        project.manifest->document->name() + " has no targets to build",
        R"(add "targets", or use `kflags generate` and `kflags flags` with another build system)");
  }
  Toolbox toolbox(project, request.nvcc);
  std::vector<std::unique_ptr<VariantBuild>> builds;
  std::vector<VariantBuild*> stale;
  for (const Variant& variant : variants) {
    builds.push_back(std::make_unique<VariantBuild>(project, variant, request, toolbox, console));
    if (!builds.back()->isUpToDate()) stale.push_back(builds.back().get());
  }
  if (!stale.empty()) buildStale(project, stale, request, toolbox, console);
  std::vector<BuildReport> reports;
  reports.reserve(builds.size());
  for (const auto& one : builds) reports.push_back(one->report());
  return reports;
}

}  // namespace kflags
