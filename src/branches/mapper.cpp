// Makes a BranchMap: lists the sources, walks each, and then gathers the rules.
#include "kflags/branches/branch_map.h"
#include "space/space_rules.h"
#include "units/source_groups.h"
#include "valid_variants.h"

namespace kflags {
namespace {

// The parts that a map's vocabulary refers to.
struct SwitchSpace {
  SwitchSpace(const Project& project, const Selection& selection, BranchMap& map)
      : given(project.manifest, selection, environmentVariable),
        slots(given, map.solver, map.words),
        comparisons(slots, map.words) {}

  GivenValues given;
  SwitchSlots slots;
  Comparisons comparisons;
};

class Mapper {
 public:
  Mapper(const Project& project, const MapRequest& request)
      : project_(project),
        request_(request),
        map_(std::make_unique<BranchMap>()),
        space_(std::make_shared<SwitchSpace>(project, request.selection, *map_)) {
    map_->space = space_;
  }

  std::unique_ptr<BranchMap> run() {
    const SourceList list(project_, space_->slots, space_->comparisons);
    walkAll(list.sources);
    if (project_.manifest->targets.empty()) dropErrorsOfFewSources();
    std::vector<Formula> rules =
        rulesOfManifest(space_->slots, space_->comparisons, list.uses,
                        request_.keepsConfigValues ? ConfigValues::kKept : ConfigValues::kSampled);
    addSwitches();
    findValidVariants(project_, request_, space_->given.variant, std::move(rules), *map_);
    return std::move(map_);
  }

 private:
  void walkAll(const std::vector<ListedSource>& sources) {
    HeaderFinder finder(project_, *map_);
    BranchWalk walk(*project_.manifest, *map_, space_->comparisons, finder);
    SourceGrouper grouper(project_, request_, space_->slots, space_->comparisons, map_->words,
                          finder, walk);
    std::vector<const FoundFile*> files;
    std::vector<size_t> units;
    std::map<std::pair<const Target*, std::string>, size_t> unitIndex;
    for (const ListedSource& source : sources) {
      files.push_back(&finder.source(source.source.text));
      const auto [entry, isNew] =
          unitIndex.try_emplace({source.target, source.source.text}, map_->units.size());
      if (isNew) map_->units.push_back({source.target, source.source.text});
      map_->units[units.emplace_back(entry->second)].isBuilt |= source.when;
    }
    for (const SourceGroup& group : grouper.group(sources)) {
      for (const WalkStart& pass : group.passes) {
        walk.prepare(pass);
        for (const auto& [source, when] : group.sources)
          addTrace(map_->units[units[source]], walk.walkUnit(*files[source]), when);
      }
      for (const auto& failure : group.failures) {
        Blocker& blocker = blockerLike(failure.value);
        for (const auto& source : group.sources) blocker.when.add(source.when & failure.when);
      }
    }
    for (MappedUnit& unit : map_->units) mergeReadings(unit);
  }

  void addTrace(MappedUnit& unit, const FileTrace& trace, const Formula& when) {
    if (when.isFalse()) return;
    if (trace.visit) unit.readings.push_back({*trace.visit, when});
    if (!trace.stops.empty() && stopsTaken_.try_emplace({&trace, when.id()}, when).second) {
      for (const FileTrace::Stop& stop : trace.stops)
        blockerLike(stop.blocker).when.add(map_->words.surely(when & stop.when));
    }
    for (const FileTrace::Include& include : trace.includes)
      addTrace(unit, *include.trace, when & include.when);
  }

  // A header is missing only once, wherever it is included.
  Blocker& blockerLike(const Blocker& model) {
    const std::string place =
        model.kind == Blocker::Kind::kMissingHeader ? "" : strf("{}:{}", model.file, model.line);
    const auto [entry, isNew] =
        blockerIndex_.try_emplace({model.kind, model.subject, place}, map_->blockers.size());
    if (isNew) map_->blockers.push_back(model);
    return map_->blockers[entry->second];
  }

  static void mergeReadings(MappedUnit& unit) {
    std::ranges::stable_sort(unit.readings, {}, &MappedUnit::Reading::visit);
    std::vector<MappedUnit::Reading> merged;
    for (MappedUnit::Reading& reading : unit.readings) {
      if (merged.empty() || merged.back().visit != reading.visit)
        merged.push_back({reading.visit, {}});
      merged.back().when |= reading.when;
    }
    unit.readings = std::move(merged);
  }

  // Without targets, any source may be one that only some variants build. Only an #error in a file
  // that most sources read is taken to be about all variants.
  void dropErrorsOfFewSources() {
    std::map<std::string, std::set<const MappedUnit*>> readers;
    for (const MappedUnit& unit : map_->units) {
      for (const MappedUnit::Reading& reading : unit.readings) {
        const Region& whole = map_->regions[map_->visits[reading.visit].parts[0].region];
        readers[map_->files[whole.file].path].insert(&unit);
      }
    }
    std::erase_if(map_->blockers, [&](const Blocker& blocker) {
      return 2 * readers[blocker.file].size() <= map_->units.size();
    });
  }

  void addSwitches() {
    const SwitchSlots& slots = space_->slots;
    map_->costs = slots.costs;
    map_->costs.resize(map_->solver.variableCount());
    for (size_t index = 0; index < slots.manifest.switches.size(); ++index) {
      const Slot& slot = slots.at(index, 0);
      if (slot.isFree())
        map_->switches.push_back({slot.spec, slot.isSet, slot.isActive, slot.values});
    }
  }

  const Project& project_;
  const MapRequest& request_;
  std::unique_ptr<BranchMap> map_;
  std::shared_ptr<SwitchSpace> space_;
  std::map<std::tuple<Blocker::Kind, std::string, std::string>, size_t> blockerIndex_;
  std::map<std::pair<const FileTrace*, int>, Formula> stopsTaken_;  // The formula keeps its id.
};

}  // namespace

std::unique_ptr<BranchMap> mapBranches(const Project& project, const MapRequest& request) {
  return Mapper(project, request).run();
}

}  // namespace kflags
