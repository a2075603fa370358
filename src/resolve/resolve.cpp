// Layers the configurations, then gives each switch its value, and tests the constraints.
#include "steps.h"

namespace kflags {
namespace {

// Adds the configuration after its ancestors. Does not recurse, as `extends` chains can be long.
void addLayers(Variant& variant, size_t root, std::vector<bool>& added) {
  std::vector<std::pair<size_t, size_t>> stack = {{root, 0}};
  while (!stack.empty()) {
    const size_t index = stack.back().first;
    const Config& config = variant.manifest->configs[index];
    const size_t next = stack.back().second++;
    if (!added[index] && next < config.parents.size()) {
      stack.emplace_back(config.parents[next], 0);
      continue;
    }
    if (!added[index]) variant.layers.push_back(&config);
    added[index] = true;
    stack.pop_back();
  }
}

void chooseLayers(Variant& variant) {
  const Manifest& manifest = *variant.manifest;
  std::vector<bool> added(manifest.configs.size());
  Strings names;
  for (const size_t index : chosenConfigs(manifest, variant.selection)) {
    names.push_back(manifest.configs[index].name);
    addLayers(variant, index, added);
  }
  variant.name = names.empty() ? kDefaultConfig : join(names, "+");
}

void testConstraint(const Variant& variant, const Constraint& constraint) {
  if (!variant.holds(constraint.when) || variant.holds(constraint.require)) return;
  const Expression& require = *constraint.require;
  Diagnostic error(require.where,
                   strf("a constraint does not hold: {}",
                        constraint.message.empty() ? require.text : constraint.message));
  if (constraint.when) noteOperands(error, variant, *constraint.when);
  throw Error(noteOperands(error, variant, require));
}

void markSecrets(Variant& variant) {
  for (const size_t index : variant.manifest->evaluationOrder) {
    Setting& setting = variant.settings[index];
    const Expression* source = setting.active ? setting.origin.expression : nullptr;
    const auto isSecret = [&](size_t operand) { return variant.settings[operand].isSecret; };
    setting.isSecret = setting.spec->isPrivate ||
                       setting.origin.kind == Origin::Kind::kEnvironment ||
                       (source != nullptr && std::ranges::any_of(source->reads, isSecret));
  }
}

}  // namespace

std::vector<size_t> chosenConfigs(const Manifest& manifest, const Selection& selection) {
  std::vector<size_t> chosen;
  for (const std::string& list : explicitConfigs(manifest, selection)) {
    // A plus sign separates too, so that the name of a variant's folder selects it.
    const std::string commas = replaceAll(list, "+", ",");
    for (const std::string_view name : split(commas, ',')) {
      if (lowered(trim(name)) != kDefaultConfig)
        addOnce(chosen, manifest.findConfig(std::string(trim(name))));
    }
  }
  return chosen;
}

Variant startVariant(std::shared_ptr<const Manifest> manifest, const Selection& selection,
                     OverrideTexts& overrides) {
  Variant variant;
  variant.manifest = std::move(manifest);
  variant.selection = selection;
  chooseLayers(variant);
  Problems problems;
  overrides = readOverrides(selection, variant, problems);
  variant.warnings = problems.finish();
  return variant;
}

Variant resolve(std::shared_ptr<const Manifest> manifest, const Selection& selection,
                const Environment& environment, std::vector<TargetValue> targetValues) {
  OverrideTexts overrides;
  Variant variant = startVariant(std::move(manifest), selection, overrides);
  variant.environment = environment;
  variant.targetValues = std::move(targetValues);
  const std::vector<bool> assigned = assignSwitches(variant);
  Problems problems;
  const std::vector<bool> failed =
      settleSwitches(variant, assigned, std::vector<bool>(assigned.size()), environment, problems);
  for (const Constraint& constraint : variant.manifest->constraints) {
    if (readsAny(constraint.when, failed) || readsAny(constraint.require, failed)) continue;
    problems.attempt([&] { testConstraint(variant, constraint); });
  }
  if (!contains(failed, true)) {
    markSecrets(variant);
    bindSwitches(variant, environment, problems);
    checkArgumentsFromVariables(variant, problems);
  }
  extend(variant.warnings, problems.finish());
  std::string pieces;
  for (const auto& [key, text] : overrides) pieces += namePiece(key, text);
  variant.name = variantName(variant.name, pieces);
  return variant;
}

Strings explicitConfigs(const Manifest& manifest, const Selection& selection) {
  if (!selection.configs.empty()) return selection.configs;
  return {manifest.defaultConfig.empty() ? std::string(kDefaultConfig) : manifest.defaultConfig};
}

}  // namespace kflags
