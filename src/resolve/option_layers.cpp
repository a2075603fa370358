// Layers the options of a manifest, a target, configurations, rules and the command line.
#include "kflags/resolve/variant.h"
#include "kflags/support/files.h"
#include "kflags/support/glob.h"

namespace kflags {
namespace {

void applyEdits(const Variant& variant, const OptionEdits& edits, Options& options) {
  for (const OptionEdit& edit : edits) {
    const OptionSpec& spec = specOf(edit.option);
    std::vector<OptionItem>& items = options[edit.option];
    std::vector<OptionItem> given = expandedItems(spec, edit.items, variant.environment);
    if (edit.action == OptionEdit::Action::kReset) {
      options.reset(edit.option);
    } else if (edit.action == OptionEdit::Action::kRemove) {
      std::set<std::string_view> gone;
      for (const OptionItem& item : given) gone.insert(item.text);
      std::erase_if(items, [&](const OptionItem& item) { return gone.contains(item.text); });
    } else if (edit.expression) {
      const std::string text = valueText(Type::kDouble, variant.evaluate(*edit.expression));
      items = expandedItems(spec, checkedItems(spec, {text, edit.expression->where}),
                            variant.environment);
    } else if (spec.shape == OptionSpec::Shape::kList) {
      extend(items, std::move(given));
    } else {
      items = std::move(given);
    }
  }
}

bool matchesAny(const Rule& rule, const Strings& files) {
  for (const Word& pattern : rule.files) {
    const auto matches = [&](const std::string& file) { return globMatches(pattern.text, file); };
    if (std::any_of(files.begin(), files.end(), matches)) return true;
  }
  return rule.files.empty();
}

}  // namespace

std::vector<const Rule*> rulesFor(const Variant& variant, const Target* target,
                                  const Strings& files) {
  std::vector<const Rule*> rules;
  const auto collect = [&](const std::vector<Rule>& candidates) {
    for (const Rule& rule : candidates) {
      if (matchesAny(rule, files) && variant.holds(rule.when)) rules.push_back(&rule);
    }
  };
  collect(variant.manifest->rules);
  if (target != nullptr) collect(target->rules);
  return rules;
}

Options optionsFor(const Variant& variant, const Target* target,
                   const std::vector<const Rule*>& rules) {
  Options options;
  applyEdits(variant, variant.manifest->options, options);
  if (target != nullptr) applyEdits(variant, target->options, options);
  for (const Config* config : variant.layers) applyEdits(variant, config->options, options);
  for (const Rule* rule : rules) applyEdits(variant, rule->options, options);
  applyEdits(variant, variant.optionOverrides, options);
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
