// Builds some variants of one project, with one queue for all their actions.
#pragma once

#include "kflags/cache/probe_cache.h"
#include "kflags/cache/remote_cache.h"
#include "kflags/support/parallel.h"
#include "planned_variant.h"

namespace kflags {

// A project's store, and its compilers, whose probes are cached in that store. The constructor
// reads no entry and starts no process.
struct ProjectTools {
  ProjectTools(const Project& project, const BuildRequest& request, Console& console);

  // For the compiles of `request`, and those of its jobs that wait for other machines.
  Concurrency concurrencyFor(const BuildRequest& request);
  void reportOnRemoteCache(Console& console);

  Store store;
  RemoteCache remote;
  ProbeCache probes;
  Toolchain toolchain;
};

// With its launcher, and with what KFLAGS_VERIFY_REUSE and KFLAGS_PRECOMPILE ask for.
BuildRequest completedRequest(const Project& project, BuildRequest request);

struct PoolMember {
  std::unique_ptr<PlannedVariant> planned;
  std::optional<Digest> signature = {};  // Nothing if no certificate is to be written.
};

// Returns a report for each member, in order.
std::vector<BuildReport> buildPool(const std::vector<PoolMember>& members,
                                   const BuildRequest& request, ProjectTools& tools,
                                   Console& console);

}  // namespace kflags
