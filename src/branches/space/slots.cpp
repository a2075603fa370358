#include "space/slots.h"

#include <bit>

#include "space/switch_order.h"
#include "space/switch_wording.h"

namespace kflags {
namespace {

// One more -D outweighs any distance of numbers from their given values.
constexpr uint32_t kCostOfSetting = 1 << 16;
constexpr size_t kMostListedValues = 64;

// All values of a switch that has few; else none.
std::vector<Value> fewValuesOf(const Switch& spec) {
  constexpr int kWidestListedRange = 16;
  if (isBoolean(spec.type)) return {false, true};
  if (spec.type == Type::kEnum) return spec.values;
  if (!spec.values.empty())
    return spec.values.size() <= kMostListedValues ? spec.values : std::vector<Value>();
  std::vector<Value> values;
  if (!isInteger(spec.type) || !spec.min || !spec.max) return values;
  const Integer last = spec.max->integer();
  if (last - spec.min->integer() >= kWidestListedRange) return values;
  for (Integer one = spec.min->integer(); one <= last; one = one + 1) values.emplace_back(one);
  return values;
}

// Adds, by switch, each text that a string or a token is compared with.
void addComparedTexts(const Node& node, const Manifest& manifest,
                      std::vector<std::vector<Value>>& values) {
  const auto name = std::ranges::find(node.operands, Node::Kind::kName, &Node::kind);
  const bool isFreeText = isOneOf(node.word, "== != in") && name != node.operands.end() &&
                          isText(manifest.switches[name->index].type) &&
                          manifest.switches[name->index].values.empty();
  for (const Node& operand : node.operands) {
    if (isFreeText && operand.kind == Node::Kind::kLiteral)
      values[name->index].push_back(operand.value);
    addComparedTexts(operand, manifest, values);
  }
}

}  // namespace

SwitchSlots::SwitchSlots(const GivenValues& givenValues, FormulaSolver& solver, Vocabulary& words)
    : manifest(*givenValues.variant.manifest),
      given(givenValues),
      solver_(solver),
      words_(words),
      namedValues_(manifest.switches.size()),
      assigned_(1) {
  for (const Config& config : manifest.configs) {
    for (const Assignment& set : config.set) namedValues_[set.index].push_back(set.value);
  }
  forEachExpression(manifest, [&](const Expression& expression, const std::string& /*user*/) {
    addComparedTexts(expression.root, manifest, namedValues_);
  });
  findTargetSwitches();
  reserveVariables();
  findOptionInputs();
  for (const size_t index : manifest.evaluationOrder) addSlot(index, 0);
}

void SwitchSlots::findTargetSwitches() {
  variesByTarget_.resize(manifest.switches.size());
  for (const Target& target : manifest.targets) {
    for (const Assignment& set : target.set) variesByTarget_[set.index] = true;
  }
  for (const size_t index : manifest.evaluationOrder) {
    for (const size_t read : manifest.switches[index].reads()) {
      if (variesByTarget_[read]) variesByTarget_[index] = true;
    }
  }
}

void SwitchSlots::reserveVariables() {
  constexpr int kForUnlistedNumber = 20;  // For its code, and for comparisons.
  constexpr int kForOtherUnlisted = 3;
  constexpr int kCopiesForTargets = 3;
  reserves_.resize(manifest.switches.size());
  for (const size_t index : orderOfSwitches(manifest)) {
    const Switch& spec = manifest.switches[index];
    const size_t listed = fewValuesOf(spec).size();
    const int code = listed > 0             ? static_cast<int>(std::bit_width(listed - 1))
                     : isInteger(spec.type) ? kForUnlistedNumber
                                            : kForOtherUnlisted;
    const int count =
        (variesByTarget_[index] ? kCopiesForTargets : 1) * (code + (spec.when ? 2 : 1));
    const Variable first = solver_.addVariables(count);
    reserves_[index] = {first, first + count};
  }
}

// The compilers are asked about each value of an option before any source is read.
void SwitchSlots::findOptionInputs() {
  decidesOption_.resize(manifest.switches.size());
  forEachOptionEdit(manifest, [&](const OptionEdit& edit) {
    if (!edit.expression || edit.option == Option::kMaxRegisters) return;
    for (const size_t index : edit.expression->reads) decidesOption_[index] = true;
  });
  std::for_each(manifest.evaluationOrder.rbegin(), manifest.evaluationOrder.rend(), [&](size_t i) {
    if (!decidesOption_[i] || !manifest.switches[i].expression) return;
    for (const size_t read : manifest.switches[i].expression->reads) decidesOption_[read] = true;
  });
}

Variable SwitchSlots::variableFor(size_t index) {
  Reserve& reserve = reserves_[index];
  return reserve.next < reserve.end ? reserve.next++ : solver_.addVariables(1);
}

void SwitchSlots::setCost(Variable variable, uint32_t cost) {
  costs.resize(std::max(costs.size(), static_cast<size_t>(variable) + 1));
  costs[variable] = cost;
}

void SwitchSlots::addSlot(size_t index, size_t valueSet) {
  Slot& slot =
      all.emplace_back(Slot{&manifest.switches[index], index, valueSet, variesByTarget_[index]});
  slotOf_[{index, valueSet}] = &slot;
  if (slot.spec->when) slot.isActive = Formula::of(variableFor(index));
  if (slot.isFree()) {
    const Variable isSet = variableFor(index);
    slot.isSet = Formula::of(isSet);
    setCost(isSet, kCostOfSetting);
  }
  listValues(slot);
  if (slot.spec->when) words_.add(activityQuestion(slot), slot.isActive.variables());
}

void SwitchSlots::listValues(Slot& slot) {
  const Switch& spec = *slot.spec;
  const bool isAssigned = assigned_[slot.valueSet].contains(slot.index);
  const bool isComputed = !isAssigned && !given.values[slot.index] && spec.expression;
  const bool hasListedInputs =
      (slot.valueSet == 0 || isAssigned || at(slot.index, 0).isListed) &&
      (!isComputed || std::ranges::all_of(spec.expression->reads, [&](size_t read) {
        return at(read, slot.valueSet).isListed;
      }));
  std::vector<Value> few = fewValuesOf(spec);
  if (!isAssigned && !few.empty()) {
    encode(slot, std::move(few), false);
  } else if (hasListedInputs && !slot.isFree()) {
    derive(slot);
    if (slot.values.size() > kMostListedValues && !decidesOption_[slot.index]) return;
  } else if (hasListedInputs && (isText(spec.type) || decidesOption_[slot.index])) {
    std::vector<Value> known = knownValuesOf(slot.index);
    for (const auto& one : unsetValuesOf(slot)) {
      if (one.value) addOnce(known, *one.value);
    }
    encode(slot, std::move(known), true);
  } else {
    return;
  }
  slot.isListed = true;
}

void SwitchSlots::derive(Slot& slot) const {
  slot.values = {};
  slot.values.add(unsetValuesOf(slot), slot.isActive);
}

// The code is a binary number. The last value also has all the numbers that are left over.
void SwitchSlots::encode(Slot& slot, std::vector<Value> values, bool hasOthers) {
  const size_t count = values.size() + (hasOthers ? 1 : 0);
  Variables bits(std::bit_width(count - 1));
  for (size_t bit = bits.size(); bit-- > 0;) {
    bits[bit] = variableFor(slot.index);
    setCost(bits[bit], 1U << std::min<size_t>(bit, 8));
  }
  Formula rest = slot.isActive;
  for (size_t code = 0; code < count; ++code) {
    Formula when = code + 1 == count ? rest : slot.isActive;
    for (size_t bit = 0; code + 1 < count && bit < bits.size(); ++bit)
      when &= Formula::of(bits[bit], (code >> bit & 1) != 0);
    rest = rest.without(when);
    slot.values.add(code < values.size() ? std::optional(std::move(values[code])) : std::nullopt,
                    when);
  }
  words_.add(valueQuestion(slot), bits);
}

size_t SwitchSlots::valuesUnder(size_t outer, const Target& target) {
  std::map<size_t, Value> assigned = assigned_[outer];
  for (const Assignment& set : target.set) assigned[set.index] = set.value;
  const size_t valueSet = std::ranges::find(assigned_, assigned) - assigned_.begin();
  if (valueSet < assigned_.size()) return valueSet;
  assigned_.push_back(assigned);
  const auto differs = [&](size_t index) { return slotOf_.contains({index, valueSet}); };
  for (const size_t index : manifest.evaluationOrder) {
    if (assigned.contains(index) || std::ranges::any_of(manifest.switches[index].reads(), differs))
      addSlot(index, valueSet);
  }
  return valueSet;
}

const Slot& SwitchSlots::at(size_t index, size_t valueSet) const {
  const auto own = slotOf_.find({index, valueSet});
  return *(own != slotOf_.end() ? own->second : slotOf_.at({index, 0}));
}

SwitchOutcomes SwitchSlots::readerOf(size_t valueSet) const {
  const auto read = [this, valueSet](size_t index) {
    const Slot& slot = at(index, valueSet);
    Outcomes values = slot.values;
    if (isBoolean(slot.spec->type)) values.add(Value(false), !slot.isActive);
    return values;
  };
  return {read, [this, valueSet](size_t index) { return at(index, valueSet).isActive; }};
}

Outcomes SwitchSlots::unsetValuesOf(const Slot& slot) const {
  const std::map<size_t, Value>& assigned = assigned_[slot.valueSet];
  if (assigned.contains(slot.index)) return Outcomes(assigned.at(slot.index));
  // A target keeps the value that a -D gives the variant.
  const Slot& own = at(slot.index, 0);
  const Formula isKept = slot.valueSet == 0 ? Formula() : own.isSet;
  Outcomes values;
  values.add(own.values, isKept);
  if (given.values[slot.index]) {
    values.add(given.values[slot.index], !isKept);
  } else if (slot.spec->expression) {
    for (const auto& one : outcomesOf(slot.spec->expression->root, readerOf(slot.valueSet))) {
      const std::optional<Value> value =
          one.value ? tryToConvert(*slot.spec, *one.value) : one.value;
      if (value || !one.value) values.add(value, one.when.without(isKept));
    }
  }
  return values;
}

std::vector<Value> SwitchSlots::knownValuesOf(size_t index) const {
  std::vector<Value> known;
  for (const std::optional<Value>& one :
       {given.values[index], manifest.switches[index].defaultValue}) {
    if (one) addOnce(known, *one);
  }
  std::set<Value> seen(known.begin(), known.end());
  for (const Value& value : namedValues_[index]) {
    if (seen.insert(value).second) known.push_back(value);
  }
  return known;
}

}  // namespace kflags
