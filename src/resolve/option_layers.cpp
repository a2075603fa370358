// Layers the options of a manifest, a target, configurations, rules and the command line.
#include "kflags/resolve/variant.h"
#include "kflags/support/files.h"

namespace kflags {

void applyEdit(const OptionEdit& edit, const Value& computed, const Environment& environment,
               Options& options) {
  const OptionSpec& spec = specOf(edit.option);
  std::vector<OptionItem>& items = options[edit.option];
  std::vector<OptionItem> given = expandedItems(spec, edit.items, environment);
  if (edit.action == OptionEdit::Action::kReset) {
    options.reset(edit.option);
  } else if (edit.action == OptionEdit::Action::kRemove) {
    std::set<std::string_view> gone;
    for (const OptionItem& item : given) gone.insert(item.text);
    std::erase_if(items, [&](const OptionItem& item) { return gone.contains(item.text); });
  } else if (edit.expression) {
    const std::string text = valueText(Type::kDouble, computed);
    items = expandedItems(spec, checkedItems(spec, {text, edit.expression->where}), environment);
  } else if (spec.shape == OptionSpec::Shape::kList) {
    extend(items, std::move(given));
  } else {
    items = std::move(given);
  }
}

bool acceptsFiles(const Rule& rule, const PatternTest& matches) {
  return rule.files.empty() || (matches && std::ranges::any_of(rule.files, std::cref(matches)));
}

std::vector<const Rule*> rulesFor(const Variant& variant, const Target* target,
                                  const PatternTest& matches) {
  std::vector<const Rule*> rules;
  const auto collect = [&](const std::vector<Rule>& candidates) {
    for (const Rule& rule : candidates) {
      if (acceptsFiles(rule, matches) && variant.holds(rule.when)) rules.push_back(&rule);
    }
  };
  collect(variant.manifest->rules);
  if (target != nullptr) collect(target->rules);
  return rules;
}

std::vector<const OptionEdits*> optionLayers(const Variant& variant, const Target* target,
                                             const std::vector<const Rule*>& rules) {
  std::vector<const OptionEdits*> layers = {&variant.manifest->options};
  if (target != nullptr) layers.push_back(&target->options);
  for (const Config* config : variant.layers) layers.push_back(&config->options);
  for (const Rule* rule : rules) layers.push_back(&rule->options);
  layers.push_back(&variant.optionOverrides);
  return layers;
}

Options optionsFor(const Variant& variant, const Target* target,
                   const std::vector<const Rule*>& rules) {
  Options options;
  for (const OptionEdits* layer : optionLayers(variant, target, rules)) {
    for (const OptionEdit& edit : *layer) {
      applyEdit(edit, edit.expression ? variant.evaluate(*edit.expression) : Value(),
                variant.environment, options);
    }
  }
  return options;
}

Options optionsFor(const Variant& variant) {
  return optionsFor(variant, nullptr, rulesFor(variant, nullptr, {}));
}

std::optional<Language> languageOf(const Options& options, std::string_view file) {
  std::string_view word = options.text(Option::kLanguage);
  if (word.empty()) word = extensionOf(file);
  if (word == "cuda" || word == ".cu" || word == ".hip") return Language::kCuda;
  if (word == "c" || word == ".c") return Language::kC;
  constexpr std::array<std::string_view, 6> kCxx = {"c++", ".cpp", ".cc", ".cxx", ".c++", ".C"};
  return contains(kCxx, word) ? std::optional(Language::kCxx) : std::nullopt;
}

}  // namespace kflags
