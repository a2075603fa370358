// Questions about variants that only their compilers can answer. No artifact is written.
#pragma once

#include "kflags/engine/build.h"

namespace kflags {

struct Subject {
  const Project& project;
  const Variant& variant;
};

// The units that a build of `to` would compile after a build of `from`, whatever the cache holds.
std::vector<BuildReport::Compile> findImpact(const Subject& from, const Subject& to,
                                             const BuildRequest& request, Console& console);

// Compiles each CUDA unit for ptxas's figures, by way of the cache. Nothing if one does not
// compile.
std::optional<std::vector<KernelFigures>> measureKernels(const Subject& subject,
                                                         const BuildRequest& request,
                                                         Console& console);

}  // namespace kflags
