#include "kflags/project/scope.h"

#include "kflags/support/glob.h"

namespace kflags {
namespace {

// A path from the current folder if there is such a file, and otherwise one from the manifest.
std::string asWritten(const Project& project, const std::string& file) {
  std::string tidy = tidyPattern(file);
  if (statusOf(tidy).exists()) return relativePath(absolutePath(tidy), project.folder);
  if (statusOf(joinPath(project.folder, tidy)).exists()) return tidy;
  throw Error(strf("--file names {}, which does not exist", file));
}

}  // namespace

ScopedOptions::ScopedOptions(const Project& project, const Variant& variant,
                             const ScopeRequest& request)
    : site(project.site(request.relativeTo.empty() ? "" : realPath(request.relativeTo))),
      hasFile_(!request.file.empty()) {
  const Manifest& manifest = *project.manifest;
  const Target* target =
      request.target.empty() ? nullptr : &manifest.targets[manifest.findTarget(request.target)];
  const Strings files =
      request.file.empty() ? Strings() : Strings{asWritten(project, request.file)};
  options = optionsFor(variant, target, rulesFor(variant, target, files));
  if (target != nullptr) product = target->product();
  if (languageOf(options, request.file) == Language::kC) language = Language::kC;
  for (const std::string& list : request.omit) {
    for (const std::string_view key : split(list, ','))
      options[findOption(trim(key), {}).id].clear();
  }
  for (const std::vector<Rule>* rules :
       {&manifest.rules, target != nullptr ? &target->rules : nullptr}) {
    for (size_t i = 0; rules != nullptr && i < rules->size(); ++i) {
      const Rule& rule = (*rules)[i];
      if (!rule.files.empty() && variant.holds(rule.when)) fileRules_.push_back(&rule);
    }
  }
}

std::vector<Diagnostic> ScopedOptions::fileRuleWarnings(std::string_view system,
                                                        std::span<const Backend> backends) const {
  const auto matters = [&](const OptionEdit& edit) {
    return std::ranges::any_of(backends,
                               [&](Backend backend) { return reaches(edit.option, backend); });
  };
  std::vector<Diagnostic> warnings;
  for (const Rule* rule : fileRules_) {
    if (!system.empty()) {
      warnings.emplace_back(rule->files[0].where,
                            strf("under {}, a rule for single files does not apply", system),
                            strf("set those files' options in {}", system), Severity::kWarning);
    } else if (!hasFile_ && std::ranges::any_of(rule->options, matters)) {
      warnings.emplace_back(rule->files[0].where,
                            "the options of this rule for single files are left out",
                            "get the options for such a source with --file", Severity::kWarning);
    }
  }
  return warnings;
}

}  // namespace kflags
