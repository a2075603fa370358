// The compile commands of a variant, for a check that runs the compilers in its own way.
#include "kflags/cache/cache.h"
#include "kflags/engine/survey.h"
#include "pool.h"
#include "variant_setups.h"

namespace kflags {

PlannedCommands planCommands(const Subject& subject, const BuildRequest& request,
                             Console& console) {
  const auto& [project, variant] = subject;
  ProjectTools tools(project, request, console);
  const auto planned = std::make_shared<PlannedVariant>(
      project, variant,
      forThisMachine(makePlan(project, variant, request.targets), tools.toolchain),
      GenerateIn::kVariantFolder, console);
  Cache cache(project.folder, tools.store);
  VariantSetups setups(*planned, tools.toolchain, cache.files);
  PlannedCommands commands{planned->plan, {}, planned};
  for (size_t profile = 0; profile < planned->plan.profiles.size(); ++profile) {
    std::optional<ProfileCommand>& command = commands.profiles.emplace_back();
    if (planned->plan.profiles[profile].usesNvrtc) continue;
    const Compiler& compiler = *setups.of(profile).compiler;
    command = {compiler.command.words, compiler.switches, compiler.fixedMacros};
  }
  cache.save();
  return commands;
}

}  // namespace kflags
