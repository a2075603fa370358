#include "space/switch_wording.h"

namespace kflags {
namespace {

using Wording = Question::Wording;

std::string expressionLiteral(Type type, const Value& value) {
  const std::string text = valueText(type, value);
  return isText(type) ? "'" + backslashed(text, "\\'") + "'" : text;
}

// For an active switch. `chosen` has an element for each value.
std::string valueTest(const Slot& slot, const std::vector<bool>& chosen) {
  const Switch& spec = *slot.spec;
  std::array<Strings, 2> literals;  // Of the values that are not chosen, and of those that are.
  std::optional<bool> choosesOthers;
  auto isChosen = chosen.begin();
  for (const auto& one : slot.values) {
    if (one.value) literals[*isChosen ? 1 : 0].push_back(expressionLiteral(spec.type, *one.value));
    if (!one.value) choosesOthers = *isChosen;
    ++isChosen;
  }
  // An unlisted switch has more values than its samples, and they go with the longer list.
  const bool excludes =
      choosesOthers.value_or(literals[0].size() == 1 && (literals[1].size() > 1 || !slot.isListed));
  const Strings& named = literals[excludes ? 0 : 1];
  if (named.size() == 1) return strf("{} {} {}", spec.name, excludes ? "!=" : "==", named[0]);
  const std::string test = strf("{} in [{}]", spec.name, join(named, ", "));
  return excludes ? "!(" + test + ")" : test;
}

// The first answer is that the switch is inactive.
std::string switchTest(const Slot& slot, const std::vector<bool>& answers, Wording wording) {
  const Switch& spec = *slot.spec;
  std::string isActive = strf("active({})", spec.name);
  std::vector<bool> chosen(answers.begin() + 1, answers.end());
  if (!contains(chosen, true)) return "!" + isActive;
  if (!contains(chosen, false)) return isActive;
  std::string test = valueTest(slot, chosen);
  // People take an inactive switch to equal nothing.
  const bool holdsIfInactive = test.starts_with('!') || test.starts_with(spec.name + " != ");
  if (!spec.when || (wording == Wording::kForPeople && holdsIfInactive == answers[0])) return test;
  if (!answers[0]) return strf("{} && {}", isActive, test);
  chosen.flip();
  return wording == Wording::kForPeople ? strf("!({})", valueTest(slot, chosen))
                                        : strf("!({} && {})", isActive, valueTest(slot, chosen));
}

// A constraint also has to hold with each target's own values, so one about the variant's values
// cannot name a switch that a target changes.
bool canName(const Slot& slot, Wording wording) {
  return wording == Wording::kForPeople || (isIdentifier(slot.spec->name) && !slot.variesByTarget);
}

}  // namespace

Question activityQuestion(const Slot& slot) {
  const auto spell = [&slot](const std::vector<bool>& chosen, Wording wording) {
    return canName(slot, wording) ? strf("{}active({})", chosen[1] ? "" : "!", slot.spec->name)
                                  : "";
  };
  return {Question::Kind::kOfSwitches, {!slot.isActive, slot.isActive}, spell, slot.spec->name};
}

Question valueQuestion(const Slot& slot) {
  const bool isTruth = isBoolean(slot.spec->type);
  const Formula isOn = slot.values.conditionOf(Value(true));
  std::vector<Formula> answers = isTruth ? std::vector{!isOn, isOn} : std::vector{!slot.isActive};
  for (const auto& one : isTruth ? Outcomes() : slot.values) answers.push_back(one.when);
  const auto spell = [&slot, isTruth](const std::vector<bool>& chosen, Wording wording) {
    if (!canName(slot, wording)) return std::string();
    return isTruth ? (chosen[1] ? "" : "!") + slot.spec->name : switchTest(slot, chosen, wording);
  };
  return {Question::Kind::kOfSwitches, std::move(answers), spell, slot.spec->name};
}

Question comparisonQuestion(const Formula& holds, const std::string& text,
                            const std::string& opposite, const std::vector<const Slot*>& slots,
                            bool suitsManifest) {
  std::string guards;
  bool isReadable = suitsManifest;
  for (const Slot* slot : slots) {
    isReadable = isReadable && canName(*slot, Wording::kForManifest);
    if (slot->spec->when && !isBoolean(slot->spec->type) && !has(text, "active("))
      guards += strf("active({}) && ", slot->spec->name);
  }
  const auto spell = [=](const std::vector<bool>& chosen, Wording wording) -> std::string {
    if (wording == Wording::kForManifest && !isReadable) return {};
    const std::string before = wording == Wording::kForManifest ? guards : "";
    if (chosen[1]) return before + text;
    return before.empty() && !opposite.empty() ? opposite : strf("!({}{})", before, text);
  };
  return {Question::Kind::kOfSwitches, {!holds, holds}, spell, slots[0]->spec->name};
}

}  // namespace kflags
