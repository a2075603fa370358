// The units of a manifest's targets, and those of another build system.
#include "kflags/import/recorded_compiles.h"
#include "layout_unit.h"

namespace kflags {
namespace {

constexpr const char* kNoDwarf =
    "layouts cannot be read from cl.exe or clang-cl, which write no DWARF";

const SwitchSet& noSwitches() {
  static const SwitchSet kEmpty{SymbolTable(std::vector<Symbol>()), "", "", ""};
  return kEmpty;
}

void markAsMsvc(LayoutUnit& unit) {
  unit.gap = {LayoutGap::Kind::kUnit, unit.name, "it is for Windows", kNoDwarf};
}

void requireReadableUnit(const std::vector<LayoutUnit>& units) {
  const auto isForMsvc = [](const LayoutUnit& unit) {
    return unit.gap && unit.gap->failure == kNoDwarf;
  };
  if (!units.empty() && std::ranges::all_of(units, isForMsvc))
    throw Error(kNoDwarf, "check a build of the same sources for Linux, with GCC or clang");
}

}  // namespace

LayoutReport verifyLayouts(const Subject& subject, const BuildRequest& request, Console& console) {
  const Project& project = subject.project;
  if (project.manifest->targets.empty())
    throw Error("the manifest has no targets, so kflags does not know the sources",
                "give the build's compile_commands.json to `kflags audit --layouts`");
  const PlannedCommands commands = planCommands(subject, request, console);
  const Plan& plan = commands.plan;
  std::vector<LayoutUnit> units;
  for (const Unit& planned : plan.units) {
    const Profile& profile = plan.profiles[planned.profile];
    const std::optional<ProfileCommand>& command = commands.profiles[planned.profile];
    LayoutUnit& unit = units.emplace_back(LayoutUnit{planned.source,
                                                     planned.source,
                                                     project.folder,
                                                     profile.backend(),
                                                     profile.language,
                                                     {},
                                                     &noSwitches()});
    unit.isImage = profile.product != Product::kObject;
    if (command) {
      unit.words = command->words;
      unit.switches = &command->switches;
      unit.fixedMacros = command->fixedMacros;
    } else {
      unit.gap = {LayoutGap::Kind::kUnit, unit.name, "a run-time compiler compiles it"};
    }
    if (profile.host == &msvcDriver()) markAsMsvc(unit);
  }
  for (size_t index = 0; index < plan.targets.size(); ++index) {
    const TargetPlan& target = plan.targets[index];
    for (const size_t unit : target.units) {
      units[unit].target = target.name;
      units[unit].programs.insert(index);
    }
    for (const size_t library : target.libraries) {
      for (const size_t unit : plan.targets[library].units) units[unit].programs.insert(index);
    }
  }
  requireReadableUnit(units);
  LayoutReport report =
      checkLayouts(std::move(units), &project, project.cacheFolder, request, console);
  for (const OpenclUnit& unit : plan.openclUnits)
    addOnce(report.gaps, {LayoutGap::Kind::kUnit, unit.source, "a run-time compiler compiles it"});
  return report;
}

LayoutReport auditLayouts(const std::string& database, const Project* project,
                          const BuildRequest& request, Console& console) {
  std::vector<LayoutUnit> units;
  for (RecordedCompile& compile : readRecordedCompiles(database, console)) {
    LayoutUnit& unit = units.emplace_back(LayoutUnit{shownPath(compile.path),
                                                     compile.source,
                                                     compile.folder,
                                                     compile.backend,
                                                     compile.language,
                                                     std::move(compile.words),
                                                     &noSwitches(),
                                                     {},
                                                     compile.variables,
                                                     false,
                                                     compile.target,
                                                     compile.programs});
    if (compile.isForMsvc) markAsMsvc(unit);
  }
  requireReadableUnit(units);
  const std::string cache = userCacheFolder();
  if (cache.empty()) throw Error("there is no folder for a cache", "set KFLAGS_CACHE_DIR");
  return checkLayouts(std::move(units), project, cache, request, console);
}

}  // namespace kflags
