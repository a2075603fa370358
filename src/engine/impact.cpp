// Finds the units that a change of variant would compile, without compiling either variant.
#include "kflags/engine/survey.h"

#include "dry_build.h"
#include "kflags/engine/progress.h"
#include "kflags/support/parallel.h"

namespace kflags {
std::vector<BuildReport::Compile> findImpact(const Subject& from, const Subject& to,
                                             const BuildRequest& request, Console& console) {
  BuildRequest dry = request;
  dry.dryRun = true;
  DryBuild first(from, dry, console);
  DryBuild second(to, dry, console);
  Progress progress(console, dry, to.project.folder);
  std::map<std::string, const Unit*> earlier;
  for (const Unit& unit : first.planned.plan.units) earlier[unit.output] = &unit;

  std::vector<BuildReport::Compile> compiles(second.planned.plan.units.size());
  parallelFor(compiles.size(), jobsFor(request), [&](size_t i) {
    const Unit& unit = second.planned.plan.units[i];
    const auto before = earlier.find(unit.output);
    compiles[i] = {
        unit.source,
        before == earlier.end()
            ? "new"
            : second.cache.units.impact(first.cache.units, first.setups.requestFor(*before->second),
                                        second.setups.requestFor(unit), progress.runner())};
  });
  std::erase_if(compiles,
                [](const BuildReport::Compile& compile) { return compile.reason.empty(); });
  return compiles;
}

}  // namespace kflags
