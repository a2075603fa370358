// The steps of resolving a variant, in the order in which they run.
#pragma once

#include "kflags/resolve/trial.h"

namespace kflags {

// The indices of the configurations that -c names, or of the default one. No duplicates.
std::vector<size_t> chosenConfigs(const Manifest& manifest, const Selection& selection);

// Returns a variant with its layers and overrides, but no settings yet.
Variant startVariant(std::shared_ptr<const Manifest> manifest, const Selection& selection,
                     OverrideTexts& overrides);

// Reads the command line's values and options into the variant.
OverrideTexts readOverrides(const Selection& selection, Variant& variant, Problems& problems);

// Stores the values that layers, overrides and targets set. Returns, for each switch, whether it
// was set.
std::vector<bool> assignSwitches(Variant& variant);

// Makes the switch inactive if its `when` is false. Otherwise, unless the switch is `assigned`,
// takes its value from the environment or its default. Throws if there is no valid value.
void settleSwitch(Variant& variant, size_t index, bool assigned, const Environment& environment);

// Settles each switch that is not `skipped`. Returns, for each switch, whether it failed.
std::vector<bool> settleSwitches(Variant& variant, const std::vector<bool>& assigned,
                                 const std::vector<bool>& skipped, const Environment& environment,
                                 Problems& problems);

// The value that an unsettled switch would have while active. Empty if an expression would compute
// the value, or if nothing gives one.
std::optional<Value> heldValue(Setting& given, bool assigned, const Environment& environment);

// Marks the switches that get their values at run time. All switches must be settled.
void bindSwitches(Variant& variant, const Environment& environment, Problems& problems);

// Checks the raw arguments that come from environment variables. All switches must be settled.
void checkArgumentsFromVariables(const Variant& variant, Problems& problems);

// Whether the expression reads a switch that is marked in `switches`. False for a null expression.
bool readsAny(const ExpressionPtr& expression, const std::vector<bool>& switches);

// Adds a note with each operand's value and origin. Returns `error`.
Diagnostic& noteOperands(Diagnostic& error, const Variant& variant, const Expression& expression);

}  // namespace kflags
