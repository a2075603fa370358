// Makes a BranchMap: lists the sources, walks each, and then gathers the rules.
#include "kflags/branches/branch_map.h"
#include "space/space_rules.h"
#include "units/source_groups.h"

namespace kflags {
namespace {

// The parts that a map's vocabulary refers to.
struct SwitchSpace {
  SwitchSpace(const Project& project, const Selection& selection, std::vector<Tie> ties,
              BranchMap& map)
      : given(project.manifest, selection, environmentVariable),
        slots(given, std::move(ties), map.solver, map.words),
        comparisons(slots, map.words) {}

  GivenValues given;
  Slots slots;
  Comparisons comparisons;
};

class Mapper {
 public:
  // No part of the rules may have more than `mostNodes`.
  Mapper(const Project& project, const MapRequest& request, std::vector<Tie> ties, size_t mostNodes)
      : project_(project),
        request_(request),
        mostNodes_(mostNodes),
        map_(std::make_unique<BranchMap>()),
        space_(std::make_shared<SwitchSpace>(project, request.selection, std::move(ties), *map_)) {
    map_->space = space_;
  }

  // The second argument gets the switches that each #error ties together, even if this throws.
  std::unique_ptr<BranchMap> run(std::vector<Tie>& ties) {
    const SourceList list(project_, space_->slots, space_->comparisons);
    walkAll(list.sources);
    if (project_.manifest->targets.empty()) dropErrorsOfFewSources();
    ties = tiesOfBlockers();
    addManifestRules(list.uses);
    addPins();
    avoidBlockers();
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
        Blocker& blocker = blockerLike({Blocker::Kind::kMissingTool, failure.value.message});
        toolFailures_.try_emplace(blocker.subject, failure.value);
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
        model.kind == Blocker::Kind::kErrorLine ? strf("{}:{}", model.file, model.line) : "";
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

  [[nodiscard]] std::vector<Tie> tiesOfBlockers() const {
    std::vector<Tie> ties;
    for (const Blocker& blocker : map_->blockers) {
      for (const Formula& piece : blocker.when.pieces()) {
        Tie& tie = ties.emplace_back();
        for (const Variable variable : piece.variables()) {
          if (const std::optional<size_t> index = space_->slots.switchOf(variable))
            tie.push_back(*index);
        }
      }
    }
    return ties;
  }

  void require(Conjunction& rules, const Formula& rule) const {
    rules.require(rule);
    if (rules.about(rule.variables()).nodeCount() > mostNodes_) throw TooHard();
  }

  void addManifestRules(const std::vector<Formula>& uses) {
    Slots& slots = space_->slots;
    std::vector<std::pair<Variable, Formula>> rules;
    for (Formula& rule : rulesOfManifest(
             slots, space_->comparisons, uses,
             request_.keepsConfigValues ? ConfigValues::kKept : ConfigValues::kSampled)) {
      if (!rule.isTrue()) rules.emplace_back(rule.isFalse() ? 0 : rule.variables()[0], rule);
    }
    // A diagram grows least from the bottom up.
    std::ranges::stable_sort(rules, std::greater(), &std::pair<Variable, Formula>::first);
    for (const auto& rule : rules) require(map_->declared, rule.second);
    map_->costs = slots.costs;
    map_->costs.resize(map_->solver.variableCount());
    for (size_t index = 0; index < slots.manifest.switches.size(); ++index) {
      const Slot& slot = slots.at(index, 0);
      if (slot.isFree())
        map_->switches.push_back({slot.spec, slot.isSet, slot.isActive, slot.values});
    }
  }

  void addPins() {
    const Variant& selected = space_->given.variant;
    map_->possible = map_->permitted = map_->declared;
    for (size_t index = 0; index < selected.settings.size(); ++index) {
      const Slot& slot = space_->slots.at(index, 0);
      const Origin::Kind origin = selected.settings[index].origin.kind;
      if (origin == Origin::Kind::kCommandLine) map_->permitted.require(slot.isActive);
      const bool isNamed = origin == Origin::Kind::kCommandLine ||
                           (origin == Origin::Kind::kConfig && !request_.selection.configs.empty());
      if (isNamed && request_.pinsSelection) map_->permitted.require(!slot.isSet);
    }
    map_->valid = map_->permitted;
    for (const FreeSwitch& one : map_->switches)
      map_->valid.require(!one.values.conditionOf(std::nullopt));
    if (!map_->valid.isFalse()) return;
    std::vector<Diagnostic> errors = {{{}, "no values of the other switches make a valid variant"}};
    try {
      static_cast<void>(project_.resolve(request_.selection));
    } catch (const Error& failure) {
      errors.insert(errors.begin(), failure.diagnostics().begin(), failure.diagnostics().end());
    }
    throw Error(std::move(errors));
  }

  // An #error may be about a macro that a missing header would have defined.
  void avoidBlockers() {
    const auto isError = [](const Blocker& one) { return one.kind == Blocker::Kind::kErrorLine; };
    Conjunction installed = map_->declared;
    for (const Blocker& blocker : map_->blockers) {
      for (const Formula& piece : blocker.when.pieces()) {
        if (!isError(blocker) && installed.allows(!piece)) require(installed, !piece);
      }
    }
    std::erase_if(map_->blockers, [&](const Blocker& blocker) {
      return isError(blocker) && !blocker.when.isAllowedBy(installed);
    });
    std::ranges::stable_partition(map_->blockers, isError);
    for (Blocker& blocker : map_->blockers) avoid(blocker);
  }

  // What no variant can avoid is left for a compile to report.
  void avoid(Blocker& blocker) {
    blocker.wasPossible = blocker.when.isAllowedBy(map_->valid);
    blocker.isAvoided = true;
    if (!blocker.when.isAllowedBy(map_->possible)) return;
    Conjunction valid = map_->valid;
    for (const Formula& piece : blocker.when.pieces()) require(valid, !piece);
    blocker.isAvoided = !valid.isFalse();
    if (!blocker.isAvoided && blocker.kind == Blocker::Kind::kMissingTool)
      throw Error(toolFailures_.at(blocker.subject));
    if (!blocker.isAvoided) return;
    map_->valid = std::move(valid);
    for (const Formula& piece : blocker.when.pieces()) {
      require(map_->permitted, !piece);
      if (blocker.kind == Blocker::Kind::kErrorLine) require(map_->possible, !piece);
    }
  }

  const Project& project_;
  const MapRequest& request_;
  size_t mostNodes_;
  std::unique_ptr<BranchMap> map_;
  std::shared_ptr<SwitchSpace> space_;
  std::map<std::tuple<Blocker::Kind, std::string, std::string>, size_t> blockerIndex_;
  std::map<std::pair<const FileTrace*, int>, Formula> stopsTaken_;  // The formula keeps its id.
  std::map<std::string, Diagnostic> toolFailures_;
};

}  // namespace

std::unique_ptr<BranchMap> mapBranches(const Project& project, const MapRequest& request) {
  constexpr size_t kMostNodesAtFirst = 20'000;
  constexpr size_t kMostNodes = 200'000;
  std::vector<Tie> ties;
  try {
    return Mapper(project, request, {}, kMostNodesAtFirst).run(ties);
  } catch (const TooHard&) {
    // The sources' #error lines are now known, and may lead to a better order of the variables.
    return Mapper(project, request, ties, kMostNodes).run(ties);
  }
}

}  // namespace kflags
