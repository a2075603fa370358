#include "engine.h"

#include <thread>

#include "kflags/support/parallel.h"

namespace kflags {

Engine::Engine(const Project& project, std::vector<VariantBuild*> variants,
               const BuildRequest& request, Toolbox& toolbox, Console& console)
    : variants_(std::move(variants)),
      jobs_(request.jobs > 0 ? request.jobs : usableCores() + 1),
      console_(console),
      cache_(project.cacheFolder,
             request.dryRun ? Cache::Access::kReadOnly : Cache::Access::kReadWrite, console),
      files_(project.folder, cache_, probe(toolbox)),
      session_{project,
               request,
               toolbox,
               cache_,
               files_,
               InputStore(cache_, files_),
               Scanner(variants_[0]->symbols(), project.folder),
               Progress(console, request, project.folder)} {}

// Returns the build's start on the files' clock. That is a tick after this was called, so that what
// was written before is older, and what is written afterwards is not.
int64_t Engine::probe(Toolbox& toolbox) {
  const int64_t called = fileClock();
  std::vector<Recipe*> recipes;
  for (VariantBuild* variant : variants_) {
    for (Recipe& recipe : variant->makeRecipes(toolbox)) recipes.push_back(&recipe);
  }
  parallelFor(recipes.size(), jobs_, [&](size_t i) { recipes[i]->probe(toolbox); });
  while (fileClock() <= called) std::this_thread::sleep_for(std::chrono::microseconds(200));
  return fileClock();
}

void Engine::compile() {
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

void Engine::link() {
  while (!stopped_) {
    std::vector<std::pair<VariantBuild*, size_t>> ready;
    for (VariantBuild* variant : variants_) {
      for (const size_t target : variant->linksReady()) ready.emplace_back(variant, target);
    }
    if (ready.empty()) return;
    runJobs(ready.size(), [&](size_t i) { return ready[i].first->link(ready[i].second); });
  }
}

void Engine::finish() {
  console_.endProgress();
  const std::optional<std::vector<WatchedFile>> watched = files_.watched();
  for (VariantBuild* variant : variants_) variant->close(watched);
  files_.save();
  cache_.enforceLimit(cacheLimit_);
}

void Engine::runJobs(size_t count, const std::function<bool(size_t)>& job) {
  parallelFor(count, jobs_, [&](size_t i) {
    if (!stopped_ && !job(i) && !session_.request.keepGoing) stopped_ = true;
  });
}

}  // namespace kflags
