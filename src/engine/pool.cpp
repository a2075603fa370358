#include "pool.h"

#include "certificate.h"
#include "variant_build.h"

namespace kflags {
namespace {

bool isAskedToVerifyReuse() {
  const std::string value = environmentVariable("KFLAGS_VERIFY_REUSE").value_or("");
  if (value.empty() || value == "0" || value == "1") return value == "1";
  throw Error(strf("KFLAGS_VERIFY_REUSE is '{}'", value), "set it to 1 or 0");
}

Precompiles askedPrecompiling() {
  const std::string value = environmentVariable("KFLAGS_PRECOMPILE").value_or("");
  if (value.empty() || value == "1") return Precompiles::kWhereItPays;
  if (value == "0") return Precompiles::kNever;
  if (value == "always") return Precompiles::kAlways;
  throw Error(strf("KFLAGS_PRECOMPILE is '{}'", value), "set it to 0, 1 or always");
}

}  // namespace

BuildRequest completedRequest(const Project& project, BuildRequest request) {
  request.verifiesReuse = !request.dryRun && isAskedToVerifyReuse();
  if (!request.dryRun) request.precompiles = askedPrecompiling();
  CompileLauncher& launcher = request.launcher;
  if (!request.launcherText.empty()) launcher = CompileLauncher::parse(request.launcherText);
  if (request.remoteJobs > 0 && !launcher.exists()) throw Error("--remote-jobs needs --launcher");
  constexpr unsigned kUsualRemoteJobs = 16;
  if (request.remoteJobs == 0 && launcher.isSrun())
    request.remoteJobs = request.jobs > 0 ? request.jobs : kUsualRemoteJobs;
  launcher.isRemote = request.remoteJobs > 0;
  if (launcher.isJobPrefix()) launcher.sharedFolder = joinPath(project.outputRoot, ".remote");
  return request;
}

CompileLauncher BuildRequest::launcherFor(const CompileCommand& command) const {
  return launcher.exists() || command.launcher.empty() ? launcher
                                                       : CompileLauncher{{command.launcher}};
}

ProjectTools::ProjectTools(const Project& project, const BuildRequest& request, Console& console)
    : store(project.cacheFolder,
            request.dryRun ? Store::Access::kReadOnly : Store::Access::kReadWrite, console),
      remote(store, RemoteCache::User::kBuild),
      probes(store),
      toolchain(project.site(project.folder), request.nvcc, probes) {}

Concurrency ProjectTools::concurrencyFor(const BuildRequest& request) {
  constexpr unsigned kParallelFetches = 32;
  return {jobsFor(request),
          std::max(request.remoteJobs, remote.ifInUse() != nullptr ? kParallelFetches : 0)};
}

void ProjectTools::reportOnRemoteCache(Console& console) {
  const auto [summary, problem] = remote.finish();
  if (!problem.empty()) {
    console.report({{}, problem, "run `kflags cache check`", Severity::kWarning});
  }
  if (!summary.empty()) console.print(summary);
}

unsigned jobsFor(const BuildRequest& request) {
  return request.jobs > 0 ? request.jobs : usableCores() + 1;
}

std::vector<BuildReport> buildPool(const std::vector<PoolMember>& members,
                                   const BuildRequest& request, ProjectTools& tools,
                                   Console& console) {
  if (members.empty()) return {};
  const uint64_t limit = cacheLimit();
  const std::string& folder = members[0].planned->project.folder;
  Cache cache(folder, tools.store, tools.remote.ifInUse());
  Progress progress(console, request, folder);
  MemoryKeeper memory(tools.store, progress, request);
  ActionQueue queue;
  Precompiler precompiler(request, cache.units, memory, progress, queue, limit);
  Turns turns;
  std::deque<VariantBuild> builds;
  for (const PoolMember& member : members) {
    builds.emplace_back(*member.planned, request, tools.toolchain, cache, precompiler, progress)
        .addActionsTo(queue, turns);
  }
  queue.run(tools.concurrencyFor(request));
  console.endProgress();
  // A variant that is certified as up to date is not looked at again, so its missing uploads would
  // stay missing.
  const bool isAllShared = tools.remote.awaitUploads();

  const std::optional<std::vector<WatchedFile>> inputs = cache.files.watched();
  std::vector<BuildReport> reports;
  for (size_t i = 0; i < members.size(); ++i) {
    const auto& [planned, signature] = members[i];
    if (std::optional<std::vector<WatchedFile>> files = builds[i].finish();
        files && inputs && signature && isAllShared) {
      extend(*files, *inputs);
      certify(*planned, *signature, tools.toolchain, std::move(*files));
    }
    reports.push_back(builds[i].report());
  }
  cache.save();
  tools.store.enforceLimit(limit);
  return reports;
}

}  // namespace kflags
