#include "engine.h"

#include <thread>

#include "kflags/support/parallel.h"

namespace kflags {
namespace {

struct Job {
  VariantBuild* variant;
  CompileStep* step;
  size_t turn = 0;  // How many other variants have this unit to do before it.
  uint64_t milliseconds = 0;
};

// A unit's later turns mostly find the first one's object, and would only wait if they ran beside
// it.
void schedule(std::vector<Job>& jobs) {
  std::erase_if(
      jobs, [](const Job& job) { return job.step->result().state != StepResult::State::kPending; });
  std::unordered_map<uint64_t, size_t> turns;
  for (Job& job : jobs) {
    job.turn = turns[job.step->key().low]++;
    job.milliseconds = job.step->expectedMilliseconds();
  }
  std::stable_sort(jobs.begin(), jobs.end(), [](const Job& a, const Job& b) {
    return std::tie(a.turn, b.milliseconds) < std::tie(b.turn, a.milliseconds);
  });
}

}  // namespace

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
  std::vector<std::pair<VariantBuild*, Recipe*>> recipes;
  for (VariantBuild* variant : variants_) {
    variant->attempt([&] {
      for (Recipe& recipe : variant->makeRecipes(toolbox)) recipes.emplace_back(variant, &recipe);
      return true;
    });
  }
  parallelFor(recipes.size(), jobs_, [&](size_t i) {
    recipes[i].first->attempt([&] {
      recipes[i].second->probe(toolbox);
      return true;
    });
  });
  while (fileClock() <= called) std::this_thread::sleep_for(std::chrono::microseconds(200));
  return fileClock();
}

void Engine::compile() {
  std::vector<Job> jobs;
  for (VariantBuild* variant : variants_) {
    variant->attempt([&] {
      for (CompileStep& step : variant->open(session_)) jobs.push_back({variant, &step});
      session_.progress.expect(variant->linkCount());
      return true;
    });
  }
  const auto runAll = [&](auto action) {
    parallelFor(jobs.size(), jobs_, [&](size_t i) {
      throwIfInterrupted();
      jobs[i].variant->attempt([&] {
        (jobs[i].step->*action)();
        return jobs[i].step->result().state != StepResult::State::kFailed;
      });
    });
  };
  runAll(&CompileStep::reuse);
  schedule(jobs);
  session_.progress.expect(jobs.size());
  runAll(&CompileStep::run);
}

void Engine::link() {
  while (true) {
    std::vector<std::pair<VariantBuild*, size_t>> ready;
    for (VariantBuild* variant : variants_) {
      for (const size_t target : variant->linksReady()) ready.emplace_back(variant, target);
    }
    if (ready.empty()) return;
    parallelFor(ready.size(), jobs_, [&](size_t i) {
      ready[i].first->attempt([&] { return ready[i].first->link(ready[i].second); });
    });
  }
}

void Engine::finish() {
  console_.endProgress();
  const std::optional<std::vector<WatchedFile>> watched = files_.watched();
  for (VariantBuild* variant : variants_) variant->close(watched);
  files_.save();
  cache_.enforceLimit(cacheLimit_);
}

}  // namespace kflags
