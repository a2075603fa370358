// Checks raw arguments from ${env:NAME} and ${words:NAME} like those written in the manifest.
#include "kflags/manifest/raw_options.h"
#include "steps.h"

namespace kflags {
namespace {

bool takesOneArgumentEach(Option list) {
  return specOf(list).shape == OptionSpec::Shape::kList &&
         !contains(std::array{Option::kOpencl, Option::kIncludeDirs, Option::kLibDirs}, list);
}

void checkItem(const Variant& variant, Option list, const OptionItem& item, Problems& problems) {
  OptionEdit edit{list, OptionEdit::Action::kSet,
                  expandedItems(specOf(list), {item}, variant.environment)};
  if (item.text.starts_with("${env:") && takesOneArgumentEach(list)) {
    std::string& text = edit.items[0].text;
    // A variable that is not set is an error only where it is needed.
    if (!Problems().attempt([&] { text = Site{variant.environment, "", ""}.text(item); })) return;
    if (trim(text).starts_with('-') && has(trim(text), " -")) {
      problems.warn(item.where, strf("this is one argument, '{}', not several", text),
                    "write ${words:NAME} to split the variable as a shell would");
    }
  } else if (!item.text.starts_with("${words:")) {
    return;
  }
  checkRawOptions(*variant.manifest, edit, problems);
}

}  // namespace

void checkArgumentsFromVariables(const Variant& variant, Problems& problems) {
  const auto check = [&](const OptionEdits& edits, const ExpressionPtr& when,
                         const ExpressionPtr& targetWhen = nullptr) {
    for (const OptionEdit& edit : edits) {
      if (edit.action != OptionEdit::Action::kSet ||
          specOf(edit.option).shape == OptionSpec::Shape::kArch)
        continue;
      for (const OptionItem& item : edit.items) {
        if (!item.text.starts_with("${")) continue;
        bool applies = false;
        Problems().attempt([&] { applies = variant.holds(targetWhen) && variant.holds(when); });
        if (applies) checkItem(variant, edit.option, item, problems);
      }
    }
  };
  const Manifest& manifest = *variant.manifest;
  check(manifest.options, {});
  for (const Config* config : variant.layers) check(config->options, {});
  for (const Rule& rule : manifest.rules) check(rule.options, rule.when);
  for (const Target& target : manifest.targets) {
    check(target.options, target.when);
    for (const Rule& rule : target.rules) check(rule.options, rule.when, target.when);
  }
  check(variant.optionOverrides, {});
}

}  // namespace kflags
