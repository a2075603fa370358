#include "handover.h"

namespace kflags {

Options statedOptions(Options options) {
  for (const OptionSpec& spec : optionTable()) {
    std::erase_if(options[spec.id],
                  [](const OptionItem& item) { return item.where.document == nullptr; });
  }
  return options;
}

std::vector<Diagnostic> warnOfFileRules(const Variant& variant, std::string_view system) {
  std::vector<Diagnostic> warnings;
  for (const Rule& rule : variant.manifest->rules) {
    if (rule.files.empty() || !variant.holds(rule.when)) continue;
    warnings.emplace_back(rule.files[0].where,
                          strf("under {}, a rule for single files does not apply", system),
                          strf("set those files' options in {}", system), Severity::kWarning);
  }
  return warnings;
}

const std::string& withoutSemicolon(const std::string& text, std::string_view system) {
  if (has(text, ";")) throw Error(strf("{} would split {} at its semicolon", system, text));
  return text;
}

}  // namespace kflags
