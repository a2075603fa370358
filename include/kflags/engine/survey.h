// Questions about variants that only their compilers can answer. No artifact is written.
#pragma once

#include "kflags/cache/switch_set.h"
#include "kflags/engine/build.h"
#include "kflags/project/plan.h"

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

// How a build would compile the units of one profile.
struct ProfileCommand {
  Strings words;  // The compiler and its options, without the switches, a source and an output.
  SwitchSet switches;
  std::vector<MacroDefinition> fixedMacros;
};

struct PlannedCommands {
  Plan plan;
  std::vector<std::optional<ProfileCommand>> profiles;  // Nothing for a run-time compiler.
  std::shared_ptr<const void> lock;                     // Of the variant's folder.
};

// For the request's targets. Writes the variant's generated files, which the commands read.
PlannedCommands planCommands(const Subject& subject, const BuildRequest& request, Console& console);

}  // namespace kflags
