// Within a target a switch has one value, where a foreign build may give each file its own.
#include "foreign_links.h"

namespace kflags {
namespace {

// Empty where it is not defined.
std::string definitionIn(const DatabaseUnit* unit, const std::string& name) {
  const auto found = unit->macros.find(name);
  return found != unit->macros.end()
             ? strf("{}={}", found->second.parameters, found->second.value())
             : "";
}

std::set<std::string> macroNamesIn(const DatabaseUnits& units) {
  std::set<std::string> names;
  for (const DatabaseUnit* unit : units) {
    for (const auto& [name, macro] : unit->macros) names.insert(name);
  }
  return names;
}

// Between host and CUDA code a difference is the fault that kflags is there to end. Between two
// readers on one side, it was meant.
bool differsByFile(Import& import, const DatabaseUnits& units, const std::string& name) {
  const auto differs = [&](const DatabaseUnit* unit) {
    return definitionIn(unit, name) != definitionIn(units[0], name);
  };
  if (std::ranges::none_of(units, differs)) return false;
  std::array<std::set<std::string>, 2> sides;
  for (const DatabaseUnit* unit : units) {
    if (!import.reads.of(*unit, name).empty())
      sides[unit->isCuda() ? 1 : 0].insert(definitionIn(unit, name));
  }
  return sides[0].size() > 1 || sides[1].size() > 1;
}

// The units in groups that agree on each such macro, and that have each source once. Those that do
// not read one go with any value. The largest group is first.
std::vector<DatabaseUnits> partsOf(Import& import, const DatabaseUnits& units) {
  std::set<std::string> names = macroNamesIn(units);
  std::erase_if(names,
                [&](const std::string& name) { return !differsByFile(import, units, name); });
  std::vector<DatabaseUnits> parts;
  std::vector<std::map<std::string, std::string>> values;
  for (const DatabaseUnit* unit : units) {
    std::map<std::string, std::string> own;
    for (const std::string& name : names) {
      if (!import.reads.of(*unit, name).empty()) own[name] = definitionIn(unit, name);
    }
    size_t part = 0;
    const auto clashes = [&](const auto& entry) {
      return values[part].contains(entry.first) && values[part][entry.first] != entry.second;
    };
    const auto isTwin = [&](const DatabaseUnit* other) { return other->path == unit->path; };
    while (part < parts.size() &&
           (std::ranges::any_of(own, clashes) || std::ranges::any_of(parts[part], isTwin)))
      ++part;
    parts.resize(std::max(parts.size(), part + 1));
    values.resize(parts.size());
    parts[part].push_back(unit);
    values[part].merge(own);
  }
  std::stable_sort(parts.begin(), parts.end(), [](const DatabaseUnits& a, const DatabaseUnits& b) {
    return a.size() > b.size();
  });
  return parts;
}

// The definition that most of its readers have; or with no reader, most units.
void settleMacro(Import& import, ForeignTarget& target, const std::string& name) {
  const auto isDefiner = [&](const DatabaseUnit* unit) { return unit->macros.contains(name); };
  const auto isAsFirst = [&](const DatabaseUnit* unit) {
    return definitionIn(unit, name) == definitionIn(target.units[0], name);
  };
  DatabaseUnits voters = target.units;
  if (!std::ranges::all_of(voters, isAsFirst))
    std::erase_if(voters,
                  [&](const DatabaseUnit* unit) { return import.reads.of(*unit, name).empty(); });
  if (voters.empty()) voters = target.units;
  std::map<std::string, size_t> counts;
  for (const DatabaseUnit* unit : voters) ++counts[definitionIn(unit, name)];
  const auto rank = [&](const DatabaseUnit* unit) {
    return std::tuple(isDefiner(unit), isDefiner(unit) && unit->macros.at(name).written.empty(),
                      counts[definitionIn(unit, name)]);
  };
  const DatabaseUnit* best = *std::ranges::max_element(voters, {}, rank);
  if (isDefiner(best)) target.macros[name] = best->macros.at(name);
  const auto isAsBest = [&](const DatabaseUnit* unit) {
    return definitionIn(unit, name) == definitionIn(best, name);
  };
  const auto agreeing = static_cast<size_t>(std::ranges::count_if(target.units, isAsBest));
  if (agreeing == target.units.size()) return;
  import.say(best->where,
             strf("{} was {} in {} of the {} units of {}; as a switch, it is that in all", name,
                  isDefiner(best) ? best->macros.at(name).value() : "not defined", agreeing,
                  target.units.size(), target.name),
             std::ranges::all_of(voters, isAsBest) ? Severity::kNote : Severity::kWarning);
}

}  // namespace

void settleMacros(Import& import, ForeignBuild& build) {
  std::vector<ForeignTarget>& targets = build.targets;
  for (size_t index = 0, count = targets.size(); index < count; ++index) {
    const std::vector<DatabaseUnits> parts = partsOf(import, targets[index].units);
    for (size_t i = 1; i < parts.size(); ++i) {
      const std::string name = freeTargetName(targets, strf("{}-{}", targets[index].name, i + 1));
      ForeignTarget& whole = targets[index];
      whole.units = parts[0];
      import.say(parts[i][0]->where,
                 strf("some units of {} have other macros than the rest, so they are the target {}",
                      whole.name, name),
                 Severity::kNote);
      const bool isLinked = whole.kind <= TargetKind::kShared;
      if (isLinked) whole.deps.insert(whole.deps.begin(), name);
      if (isLinked && whole.kind != TargetKind::kStatic) whole.wholeArchives.push_back(name);
      targets.push_back({name, isLinked ? TargetKind::kStatic : whole.kind, parts[i]});
    }
  }
  for (ForeignTarget& target : targets) {
    for (const std::string& name : macroNamesIn(target.units)) settleMacro(import, target, name);
  }
}

}  // namespace kflags
