#include "space/space_rules.h"

#include "space/samples.h"

namespace kflags {
namespace {

// The variable is as the condition says, and free where that is not known.
Formula following(const Formula& variable, const Formula& isTrue, const Formula& isUnknown) {
  return variable.matching(isTrue) | isUnknown;
}

void giveValues(Slot& slot, SwitchSlots& slots, Sampler& sampler, ConfigValues configValues) {
  if (!slot.isFree()) return slots.derive(slot);
  Samples samples = sampler.samplesOf(slot.index);
  std::set<Value> seen(samples.values.begin(), samples.values.end());
  const auto keep = [&](const Value& value) {
    if (seen.insert(value).second) samples.values.push_back(value);
  };
  for (const auto& one : slots.unsetValuesOf(slot)) {
    if (one.value) keep(*one.value);
  }
  if (configValues == ConfigValues::kKept)
    std::ranges::for_each(slots.knownValuesOf(slot.index), keep);
  const bool hasOthers = !samples.areComplete || samples.values.empty();
  slots.encode(slot, std::move(samples.values), hasOthers);
}

void addRulesOf(const Slot& slot, const SwitchSlots& slots, const Formula& isNeeded,
                std::vector<Formula>& rules) {
  if (slot.spec->when) {
    const Outcomes when = outcomesOf(slot.spec->when->root, slots.readerOf(slot.valueSet));
    rules.push_back(isNeeded.implying(when.extent()));
    rules.push_back(
        following(slot.isActive, when.conditionOf(Value(true)), when.conditionOf(std::nullopt)));
    rules.push_back(slot.isSet.implying(slot.isActive));
  }
  std::map<std::optional<Value>, Formula> codes;
  for (const auto& one : slot.values) codes[one.value] = one.when;
  Formula hasUnsetValue;
  for (const auto& one : slots.unsetValuesOf(slot))
    hasUnsetValue |= one.value ? one.when & codes[one.value] : one.when;
  rules.push_back((isNeeded & slot.isActive).without(slot.isSet).implying(hasUnsetValue));
}

// Whether the comparison comes out alike for all values that are not among the samples.
std::optional<bool> truthForOthers(const NumberComparison& comparison) {
  if (!comparison.threshold || !comparison.slots[0]->isFree()) return std::nullopt;
  const Slot& slot = *comparison.slots[0];
  const Value bound = Integer(comparison.threshold->bound);
  const bool isBelow = slot.spec->min && bound <= *slot.spec->min;
  const bool isAbove = slot.spec->max && bound > *slot.spec->max;
  if (!comparison.threshold->isEquality)
    return isBelow || isAbove ? std::optional(isBelow) : std::nullopt;
  const bool isSettled =
      !tryToConvert(*slot.spec, bound) || !slot.values.conditionOf(bound).isFalse();
  return isSettled ? std::optional(false) : std::nullopt;
}

Formula ruleOf(const NumberComparison& comparison, const SwitchSlots& slots) {
  if (comparison.node != nullptr) {
    const Outcomes truth = outcomesOf(*comparison.node, slots.readerOf(comparison.valueSet));
    return following(comparison.holds, truth.conditionOf(Value(true)),
                     truth.conditionOf(std::nullopt));
  }
  Formula isTrue;
  Formula isUnknown;
  size_t combinations = 0;
  std::map<const Slot*, Integer> chosen;
  const auto tryAll = [&](const auto& self, size_t next, const Formula& when) -> void {
    if (when.isFalse()) return;
    if (next == comparison.slots.size()) {
      if (++combinations > kMostCombinations) throw TooHard();
      if (comparison.holdsFor([&](const Slot& slot) { return chosen[&slot]; })) isTrue |= when;
      return;
    }
    for (const auto& one : comparison.slots[next]->values) {
      if (!one.value) {
        isUnknown |= when & one.when;
        continue;
      }
      chosen[comparison.slots[next]] = one.value->integer();
      self(self, next + 1, when & one.when);
    }
  };
  tryAll(tryAll, 0, always());
  if (const std::optional<bool> truth = truthForOthers(comparison))
    return comparison.holds.matching(*truth ? isTrue | isUnknown : isTrue);
  return following(comparison.holds, isTrue, isUnknown);
}

Formula ruleOf(const Constraint& constraint, const SwitchOutcomes& switches) {
  const Outcomes applies =
      constraint.when ? outcomesOf(constraint.when->root, switches) : Outcomes(Value(true));
  return applies.extent() &
         applies.conditionOf(Value(true))
             .implying(mayBeTrue(outcomesOf(constraint.require->root, switches)));
}

}  // namespace

std::vector<Formula> rulesOfManifest(SwitchSlots& slots, const Comparisons& comparisons,
                                     const std::vector<Formula>& uses, ConfigValues configValues) {
  std::vector<Formula> rules;
  Sampler sampler(slots, comparisons);
  for (Slot& slot : slots.all) {
    if (!slot.isListed) giveValues(slot, slots, sampler, configValues);
    addRulesOf(slot, slots, uses[slot.valueSet], rules);
  }
  for (const NumberComparison& comparison : comparisons.all)
    rules.push_back(ruleOf(comparison, slots));
  for (size_t valueSet = 0; valueSet < uses.size(); ++valueSet) {
    for (const Constraint& constraint : slots.manifest.constraints)
      rules.push_back(uses[valueSet].implying(ruleOf(constraint, slots.readerOf(valueSet))));
  }
  return rules;
}

}  // namespace kflags
