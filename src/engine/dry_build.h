// The tools, plan and cache that a question about a variant's units needs. No lasting file is
// written.
#pragma once

#include "kflags/cache/cache.h"
#include "kflags/engine/survey.h"
#include "pool.h"
#include "variant_setups.h"

namespace kflags {

struct DryBuild {
  DryBuild(const Subject& subject, const BuildRequest& request, Console& console)
      : tools(subject.project, request, console),
        planned(subject.project, subject.variant,
                forThisMachine(makePlan(subject.project, subject.variant, {}), tools.toolchain),
                GenerateIn::kScratchFolder, console),
        cache(subject.project.folder, tools.store),
        setups(planned, tools.toolchain, cache.files) {
    if (subject.project.lacksSources) throw Error(*subject.project.lacksSources);
  }

  ProjectTools tools;
  PlannedVariant planned;
  Cache cache;
  VariantSetups setups;
};

}  // namespace kflags
