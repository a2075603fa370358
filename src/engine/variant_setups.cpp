// Joins each profile's compiler command with the switches and fixed macros that its units get.
#include "variant_setups.h"

#include "kflags/project/run_time_names.h"
#include "kflags/project/variant_symbols.h"
#include "kflags/toolchain/module_unit.h"

namespace kflags {
namespace {

void refuseSwitchesInEnvironment(const Manifest& manifest, Backend backend) {
  for (const auto& [variable, arguments] : environmentArguments(factsOf(backend).tool, {})) {
    for (const Argument& argument : arguments) {
      for (const MacroOption& macro : macrosOf(argument)) {
        const auto owner = manifest.macroIndex.find(macro.name);
        if (owner == manifest.macroIndex.end()) continue;
        const Switch& spec = manifest.switches[owner->second];
        throw Error(spec.where,
                    strf("{} sets {} for {} alone, but it is a switch", variable, macro.name,
                         backendName(backend)),
                    strf("take it out of {}, and use kflags -D {}=VALUE", variable, spec.name));
      }
    }
  }
}

}  // namespace

const SwitchSet& VariantSetups::switchesFor(size_t values, Backend backend) {
  const PlannedVariant::Generated& generated = planned_.generated(values);
  // Ahead-of-time compilers share the host's set, unless their units hold run-time switches'
  // values.
  const bool hasCopy = isGpuCompiler(backend) && !generated.definitions.storage.empty();
  if (!isJit(backend) && !hasCopy && factsOf(backend).earlyPrefix.empty()) backend = Backend::kHost;
  const std::lock_guard lock(mutex_);
  if (const auto known = switchSets_.find({values, backend}); known != switchSets_.end())
    return known->second;
  const Definitions& definitions = generated.definitions.aheadOfTime();
  const Storage& storage = definitions.storage;
  const Manifest& manifest = *planned_.project.manifest;
  const std::string header = configHeaderName(manifest);
  SwitchSet switches{symbolsOf(definitions, backend),
                     planned_.forTools(generated.folder),
                     header,
                     readFile(joinPath(generated.folder, header)),
                     digestOf(manifest.name, manifest.cxxNamespace, manifest.guard),
                     definitions.forBackend(backend, Definitions::Which::kEarly),
                     definitions.forBackend(backend, Definitions::Which::kAll),
                     digestOf(definitions.runTimeNames, storage.declarations(),
                              storage.isInStamps() && !hasCopy ? Digest() : storage.values()),
                     !manifest.guard};
  switches.symbols.runTime = runTimeSwitchesOf(definitions);
  switches.symbols.runTime.isCompiledInManifestFolder = true;
  return switchSets_.emplace(std::pair(values, backend), std::move(switches)).first->second;
}

const CompileSetup& VariantSetups::of(size_t profile) {
  Slot& slot = slots_[profile];
  const std::lock_guard lock(slot.mutex);
  if (!slot.setup) slot.setup = make(planned_.plan.profiles[profile]);
  return *slot.setup;
}

std::unique_ptr<CompileSetup> VariantSetups::make(const Profile& settings) {
  const Manifest& manifest = *planned_.project.manifest;
  if (settings.language == Language::kCuda)
    refuseSwitchesInEnvironment(manifest, settings.backend());
  std::vector<MacroDefinition> fixed;
  if (!isJit(settings.backend())) fixed.push_back({manifest.sharedObjectMacro(), "1"});
  if (settings.product != Product::kObject &&
      !planned_.generated(settings.values).definitions.runTimeNames.empty())
    fixed.push_back({Storage::imageMacro(manifest), "1"});
  if (!settings.anchor.empty()) fixed.push_back({anchorMacro(manifest), settings.anchor});
  if (settings.isForModuleUnit) fixed.push_back({std::string(kMacrosOnly), "1"});
  findToolkit(planned_.plan, toolchain_);
  CompileCommand command = toolchain_.command(settings);
  // A certificate must lapse when the compiler's answers do.
  for (const std::string& path : command.facts.watchedPaths) files_.status(path);
  for (const std::string& program : command.facts.programs)
    files_.status(std::string(parentOf(program)));
  const SwitchSet& switches = switchesFor(settings.values, settings.backend());
  return std::make_unique<CompileSetup>(compilerForBuild(std::move(command), switches, fixed),
                                        files_);
}

CompileRequest VariantSetups::requestFor(const Unit& unit) {
  return {.setup = of(unit.profile),
          .source = unit.source,
          .output = joinPath(planned_.folder, unit.output),
          .stableName = unit.output};
}

}  // namespace kflags
