// Resolves a variant in part, so that the remaining switches can be settled again and again.
#include "steps.h"

namespace kflags {

GivenValues::GivenValues(std::shared_ptr<const Manifest> manifest, const Selection& selection,
                         const Environment& environment) {
  OverrideTexts overrides;
  variant = startVariant(std::move(manifest), selection, overrides);
  variant.environment = environment;
  const std::vector<bool> assigned = assignSwitches(variant);
  for (size_t i = 0; i < assigned.size(); ++i)
    values.push_back(heldValue(variant.settings[i], assigned[i], environment));
}

Trial::Trial(std::shared_ptr<const Manifest> manifest, const Selection& selection,
             Environment environment, const std::vector<size_t>& free)
    : variant_(startVariant(std::move(manifest), selection, overrides_)),
      environment_(std::move(environment)),
      assigned_(assignSwitches(variant_)),
      varies_(assigned_.size()) {
  for (const size_t index : free) {
    assigned_[index] = varies_[index] = true;
    // Unlike an override, a free switch's value is no error where the switch is inactive.
    variant_.settings[index].origin = {Origin::Kind::kConfig, {}, "the sweep"};
  }
  for (const size_t index : variant_.manifest->evaluationOrder) {
    const Switch& spec = variant_.manifest->switches[index];
    if (readsAny(spec.when, varies_) || readsAny(spec.expression, varies_)) varies_[index] = true;
  }
  given_ = variant_.settings;
  Problems problems;
  settleSwitches(variant_, assigned_, varies_, environment_, problems);
  problems.finish();
}

void Trial::settle(size_t index) {
  variant_.longTextRead = 0;  // kMostTextRead applies to each combination, not to their sum.
  variant_.settings[index] = given_[index];
  settleSwitch(variant_, index, assigned_[index], environment_);
}

}  // namespace kflags
