// What the manifest's own configurations compile.
#include <numeric>

#include "cover_plan.h"
#include "mapped_project.h"

namespace kflags {
namespace {

using RegionPlace = std::pair<std::string, int>;  // The same in every map.

struct NamedVariant {
  std::string name;
  Variant variant;
  std::set<RegionPlace> regions = {};
  size_t branches = 0;
};

void addRegionsOf(NamedVariant& named, BranchMap& map) {
  const std::optional<Point> point = map.pointOf(named.variant);
  if (!point) throw Error(strf("cannot tell what the configuration {} compiles", named.name));
  std::vector<size_t> units(map.units.size());
  std::iota(units.begin(), units.end(), 0);
  forEachCompiledRegion(map, *point, units, [&](size_t index) {
    const Region& region = map.regions[index];
    if (named.regions.emplace(map.files[region.file].path, region.line).second && region.isBranch())
      ++named.branches;
  });
}

}  // namespace

CoverResults coverOfConfigs(const Project& project, const CoverRequest& request, Console& console) {
  // The options decide a compiler's own macros, so each set of them needs a map.
  std::map<Strings, std::vector<size_t>, std::greater<>> byOptions = {{{}, {}}};
  std::vector<NamedVariant> configs;
  for (const std::string& name : project.manifest->allConfigs()) {
    Selection layered = request.selection;
    layered.configs.insert(layered.configs.begin(), name);
    configs.push_back({name, project.resolve(layered)});
    Strings withOptions;
    for (const Config* layer : configs.back().variant.layers) {
      if (!layer->options.empty()) withOptions.push_back(layer->name);
    }
    byOptions[withOptions].push_back(configs.size() - 1);
  }

  CoverResults results;
  withSolver(project, [&] {
    UnitTrials trials(project, request.build, console);
    for (const auto& [layers, members] : byOptions) {
      MapRequest what{layers.empty() ? request.selection : configs[members[0]].variant.selection,
                      false, false, true};
      if (layers.empty()) what.selection.configs = {std::string(kDefaultConfig)};
      const MappedProject mapped(project, request, what, trials);
      for (const size_t member : members) addRegionsOf(configs[member], *mapped.map);
      if (!layers.empty()) continue;
      // This is the last map.
      std::set<RegionPlace> all;
      for (NamedVariant& config : configs) all.merge(config.regions);
      std::vector<bool> isCovered;
      for (const Region& region : mapped.map->regions)
        isCovered.push_back(all.contains({mapped.map->files[region.file].path, region.line}));
      results = mapped.results(isCovered,
                               [](size_t /*region*/) { return "no configuration compiles it"; });
    }
    trials.finish();
  });
  results.kind = CoverResults::Kind::kConfigs;
  for (const NamedVariant& config : configs)
    results.variants.push_back({config.name, {}, {}, config.branches});
  return results;
}

}  // namespace kflags
