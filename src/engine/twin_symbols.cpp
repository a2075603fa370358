#include "twin_symbols.h"

namespace kflags {
namespace {

// A unit, and the part of the link that holds it.
struct Twin {
  size_t unit;
  const TargetPlan* part;
};

// The anchor of the unit's library is left out, since it differs even between equal objects.
std::string codeOf(const Plan& plan, size_t unit, Outputs& outputs) {
  const std::string& anchor = plan.profiles[plan.units[unit].profile].anchor;
  const std::string bytes = readFile(outputs.pathOf(plan.units[unit].output));
  return anchor.empty() ? bytes : replaceAll(bytes, anchor, "");
}

// The symbols that a part of the link defines for the other parts.
Strings offeredSymbols(const Plan& plan, const Twin& twin, Outputs& outputs) {
  Strings symbols = strongSymbols(outputs.pathOf(plan.units[twin.unit].output), Binary::kStatic);
  if (twin.part->binary() != Binary::kShared) return symbols;
  const Strings exported = strongSymbols(outputs.pathOf(twin.part->artifacts[0]), Binary::kShared);
  std::erase_if(symbols, [&](const std::string& name) {
    return !std::ranges::binary_search(exported, name);
  });
  return symbols;
}

}  // namespace

std::vector<Diagnostic> twinSymbolWarnings(const Plan& plan, const TargetPlan& target,
                                           Outputs& outputs) {
  if (plan.valueSets.size() == 1) return {};
  std::map<std::string, std::vector<Twin>> bySource;
  const auto add = [&](const TargetPlan& part, const std::vector<size_t>& units) {
    for (const size_t unit : units) bySource[plan.units[unit].source].push_back({unit, &part});
  };
  add(target, target.units);
  for (const size_t archive : target.archives)
    add(plan.targets[archive], plan.targets[archive].units);
  for (const size_t index : target.libraries) {
    const TargetPlan& library = plan.targets[index];
    if (library.binary() == Binary::kShared) add(library, unitsWithArchives(plan, library));
  }
  const auto valuesIn = [&](const Twin& twin) {
    return plan.profiles[plan.units[twin.unit].profile].values;
  };
  std::vector<Diagnostic> warnings;
  for (const auto& [source, twins] : bySource) {
    for (const Twin& other : twins) {
      const Twin& first = twins[0];
      if (valuesIn(other) == valuesIn(first) || other.part == first.part ||
          codeOf(plan, first.unit, outputs) == codeOf(plan, other.unit, outputs)) {
        continue;
      }
      Strings both;
      std::ranges::set_intersection(offeredSymbols(plan, first, outputs),
                                    offeredSymbols(plan, other, outputs), std::back_inserter(both));
      if (both.empty()) continue;
      warnings.emplace_back(target.target->where,
                            strf("{} and {} compile {} with different values, but both define {}; "
                                 "{} has one of them for every caller",
                                 first.part->name, other.part->name, source, both[0], target.name),
                            "let its name or its namespace depend on the switch",
                            Severity::kWarning);
    }
  }
  return warnings;
}

}  // namespace kflags
