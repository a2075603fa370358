// Gives each switch its value: the one that was set, or else the environment's or the default.
#include "steps.h"

namespace kflags {
namespace {

using Kind = Origin::Kind;

bool takeFromEnvironment(Setting& setting, const Environment& environment) {
  const Switch& spec = *setting.spec;
  if (spec.environmentVariable.empty()) return false;
  const std::optional<std::string> text = environment(spec.environmentVariable);
  // CI systems give an empty variable for one that was never set.
  if (!text || (text->empty() && spec.type != Type::kString && spec.type != Type::kToken)) {
    return false;
  }
  setting.origin = {Kind::kEnvironment, spec.defaultWhere, spec.environmentVariable};
  try {
    setting.value = parseValue(spec.type, *text, spec.defaultWhere, spec.name);
    spec.checkAllowed(setting.value, spec.defaultWhere);
  } catch (const Error& failure) {
    Diagnostic error = failure.diagnostics()[0];
    throw Error(error.note(
        {}, "the value is that of the environment variable " + spec.environmentVariable));
  }
  return true;
}

void takeDefault(Setting& setting, const Variant& variant) {
  const Switch& spec = *setting.spec;
  setting.origin = {
      spec.derived ? Kind::kDerived : Kind::kDefault, spec.defaultWhere, {}, spec.expression.get()};
  if (spec.expression) {
    const Location where = spec.expression->where;
    Value value = variant.evaluate(*spec.expression);
    try {
      setting.value = convertValue(spec.type, std::move(value), where, spec.name);
      spec.checkAllowed(setting.value, where);
    } catch (const Error& failure) {
      Diagnostic error = failure.diagnostics()[0];
      throw Error(noteOperands(error, variant, *spec.expression));
    }
  } else if (spec.defaultValue) {
    setting.value = *spec.defaultValue;
  } else {
    const std::string variable =
        spec.environmentVariable.empty()
            ? ""
            : ", with the environment variable " + spec.environmentVariable;
    throw Error(spec.where,
                strf("{} has no value in the configuration {}", spec.name, variant.name),
                strf("give it a default, or set it in a configuration{} or with -D {}=VALUE",
                     variable, spec.name));
  }
}

}  // namespace

std::vector<bool> assignSwitches(Variant& variant) {
  const std::vector<Switch>& switches = variant.manifest->switches;
  std::vector<bool> assigned(switches.size());
  variant.settings.resize(switches.size());
  for (size_t index = 0; index < switches.size(); ++index)
    variant.settings[index].spec = &switches[index];
  const auto assign = [&](const Assignment& set, Kind kind, std::string_view config) {
    variant.settings[set.index].value = set.value;
    variant.settings[set.index].origin = {kind, set.where, config};
    assigned[set.index] = true;
  };
  for (const Config* config : variant.layers) {
    for (const Assignment& set : config->set) assign(set, Kind::kConfig, config->name);
  }
  for (const Assignment& set : variant.overrides) assign(set, Kind::kCommandLine, {});
  for (const auto& [target, set] : variant.targetValues) assign(*set, Kind::kTarget, target->name);
  return assigned;
}

void settleSwitch(Variant& variant, size_t index, bool assigned, const Environment& environment) {
  Setting& setting = variant.settings[index];
  const Switch& spec = *setting.spec;
  if (!variant.holds(spec.when)) {
    // A target's `set` may deactivate a switch that the command line sets for other targets.
    if (setting.origin.kind == Kind::kCommandLine && variant.targetValues.empty()) {
      Diagnostic error(setting.origin.where, strf("{} is inactive, so it cannot be set", spec.name),
                       strf("it is active when {}", spec.when->text));
      throw Error(noteOperands(error, variant, *spec.when));
    }
    setting = {&spec, false, false, {Kind::kInactive, spec.when->where, {}, spec.when.get()}};
  } else if (!assigned && !takeFromEnvironment(setting, environment)) {
    takeDefault(setting, variant);
  }
}

std::optional<Value> heldValue(Setting& given, bool assigned, const Environment& environment) {
  if (assigned || takeFromEnvironment(given, environment)) return given.value;
  return given.spec->expression ? std::nullopt : given.spec->defaultValue;
}

bool readsAny(const ExpressionPtr& expression, const std::vector<bool>& switches) {
  return expression && std::any_of(expression->reads.begin(), expression->reads.end(),
                                   [&](size_t index) { return switches[index]; });
}

std::vector<bool> settleSwitches(Variant& variant, const std::vector<bool>& assigned,
                                 const std::vector<bool>& skipped, const Environment& environment,
                                 Problems& problems) {
  std::vector<bool> failed(assigned.size());
  size_t bytes = 0;
  for (const size_t index : variant.manifest->evaluationOrder) {
    const Switch& spec = variant.manifest->switches[index];
    if (skipped[index]) continue;
    // A switch that reads a failed switch fails silently: its own error would only be noise.
    failed[index] =
        readsAny(spec.when, failed) || readsAny(spec.expression, failed) ||
        !problems.attempt([&] { settleSwitch(variant, index, assigned[index], environment); });
    const Value& value = variant.settings[index].value;
    if (value.holdsText()) bytes += value.text().size();
    if (bytes > kMostValueBytes) {
      throw Error(spec.where, strf("with {}, the values are longer than {} MiB in all", spec.name,
                                   kMostValueBytes >> 20));
    }
  }
  return failed;
}

}  // namespace kflags
