// Questions to a finished map.
#include "kflags/branches/branch_map.h"

#include <set>

namespace kflags {

Formula FreeSwitch::stateAt(const Point& point) const {
  // No source can tell a flag that is off from one that is inactive.
  const Formula isOn = values.conditionOf(Value(true));
  if (spec->type == Type::kFlag) return isOn.holdsAt(point) ? isOn : !isOn;
  for (const auto& one : values) {
    if (one.when.holdsAt(point)) return one.when;
  }
  return !isActive;
}

std::vector<Alternatives> BranchMap::conditions(Certainty certainty,
                                                std::span<const Formula> limits) {
  const auto judged = [&](const Formula& formula) {
    return certainty == Certainty::kSurely     ? words.surely(formula)
           : certainty == Certainty::kPossibly ? words.possibly(formula)
                                               : formula;
  };
  // `surely` distributes over AND, so each factor can be judged alone. `possibly` does not.
  const auto part = [&](const Formula& formula) {
    return certainty == Certainty::kSurely ? words.surely(formula) : formula;
  };
  std::vector<Alternatives> isVisited(visits.size());
  for (size_t unit = 0; unit < units.size(); ++unit) {
    for (const MappedUnit::Reading& reading : units[unit].readings) {
      if (isVisited[reading.visit].isTrue()) continue;
      isVisited[reading.visit].add(part(reading.when) & (limits.empty() ? always() : limits[unit]));
    }
  }
  std::vector<Alternatives> result(regions.size());
  for (size_t visit = 0; visit < visits.size(); ++visit) {
    for (const Formula& way : isVisited[visit].pieces()) {
      for (const auto& [region, when] : visits[visit].parts) {
        if (!result[region].isTrue()) result[region].add(judged(way & when));
      }
    }
  }
  return result;
}

Formula BranchMap::conditionIn(size_t unit, size_t region) {
  Formula condition;
  for (const MappedUnit::Reading& reading : units[unit].readings) {
    for (const Visit::Part& part : visits[reading.visit].parts) {
      if (part.region == region) condition |= reading.when & part.when;
    }
  }
  return words.possibly(condition);
}

size_t BranchMap::regionAt(size_t file, int line) const {
  const auto first = regions.begin() + static_cast<ptrdiff_t>(files[file].firstRegion);
  const auto end = regions.begin() + static_cast<ptrdiff_t>(files[file].endRegion);
  size_t region =
      std::ranges::upper_bound(first + 1, end, line, {}, &Region::line) - 1 - regions.begin();
  while (line >= regions[region].endLine) region = regions[region].parent;
  return region;
}

std::optional<size_t> BranchMap::findFile(const std::string& path) const {
  const auto found = std::ranges::find(files, realPath(path), &MappedFile::path);
  return found == files.end() ? std::nullopt : std::optional<size_t>(found - files.begin());
}

Point BranchMap::nearestPoint(const Conjunction& rules) const { return rules.cheapestPoint(costs); }

std::optional<std::pair<Point, size_t>> BranchMap::nearestMeeting(
    std::span<const Formula> conditions) const {
  std::optional<std::pair<Point, size_t>> nearest;
  size_t fewest = SIZE_MAX;
  std::set<int> tried;
  for (size_t i = 0; i < conditions.size(); ++i) {
    if (!tried.insert(conditions[i].id()).second || !valid.allows(conditions[i])) continue;
    Conjunction rules = valid;
    rules.require(conditions[i]);
    Point point = nearestPoint(rules);
    if (const size_t count = definesAt(point).size(); count < fewest) {
      fewest = count;
      nearest = {std::move(point), i};
    }
  }
  return nearest;
}

Strings BranchMap::definesAt(const Point& point) const {
  Strings defines;
  for (const FreeSwitch& one : switches) {
    if (!one.isSet.holdsAt(point)) continue;
    for (const auto& [value, when] : one.values) {
      if (value && when.holdsAt(point))
        defines.push_back(strf("{}={}", one.spec->name, valueText(one.spec->type, *value)));
    }
  }
  return defines;
}

std::optional<Point> BranchMap::pointOf(const Variant& variant) const {
  Conjunction rules = declared;
  for (const FreeSwitch& one : switches) {
    const Setting& setting = variant.settings[one.spec - variant.manifest->switches.data()];
    rules.require(setting.active ? one.values.conditionOf(setting.value) : !one.isActive);
    if (setting.origin.kind == Origin::Kind::kConfig) rules.require(one.isSet);
  }
  return rules.isFalse() ? std::nullopt : std::optional(nearestPoint(rules));
}

std::optional<std::string> BranchMap::constraintAgainst(const Alternatives& unwanted,
                                                        Shortening shortening) const {
  Strings parts;
  for (const Formula& piece : unwanted.pieces()) {
    std::optional<std::string> part = words.expressionFor(
        !piece, shortening == Shortening::kNone ? always() : declared.about(piece.variables()));
    if (!part || part == "false") return std::nullopt;
    if (part != "true") parts.push_back(std::move(*part));
  }
  if (parts.empty()) return std::nullopt;
  return parts.size() == 1 ? parts[0] : "(" + join(parts, ") && (") + ")";
}

std::string BranchMap::describe(const Alternatives& condition) const {
  const std::vector<Formula>& pieces = condition.pieces();
  if (pieces.size() <= 1) return words.describe(pieces.empty() ? Formula() : pieces[0]);
  return strf("({}) || {}", words.describe(pieces[0]), counted(pieces.size() - 1, "more way"));
}

}  // namespace kflags
