#include "kflags/project/scope.h"

#include "kflags/project/file_patterns.h"

namespace kflags {
namespace {

// In --omit, these stand for all rules for single files, and for cl.exe's /MD and /MT.
constexpr std::string_view kFileRulesWord = "file_rules";
constexpr std::string_view kCRuntimeWord = "c_runtime";

// --file takes a path from the current folder if that file exists, and else one from the manifest.
std::string findNamedFile(const Project& project, const std::string& file) {
  std::string tidy = tidyPattern(file);
  if (statusOf(tidy).exists()) return joinPath(currentFolder(), tidy);
  if (statusOf(joinPath(project.folder, tidy)).exists()) return tidy;
  throw Error(strf("--file names {}, which does not exist", file));
}

}  // namespace

ValueSet valuesInScope(const Variant& variant, const ScopeRequest& request) {
  const Manifest& manifest = *variant.manifest;
  const auto setsValues = [](const Target& target) { return !target.set.empty(); };
  if (request.target.empty() || std::ranges::none_of(manifest.targets, setsValues))
    return ValueSet::of(variant);
  TargetGraph graph(variant);
  const size_t instance = graph.named(request.target);
  return graph.valueSets[graph.instances[instance].values];
}

ScopedOptions::ScopedOptions(const Project& owner, const Variant& resolved,
                             const ScopeRequest& request)
    : project(owner),
      isForOneFile(!request.file.empty()),
      site(owner.site(request.relativeTo.empty() ? "" : realPath(request.relativeTo))),
      variant_(resolved) {
  const Manifest& manifest = *project.manifest;
  if (!request.target.empty()) target_ = &manifest.targets[manifest.findTarget(request.target)];
  readOmissions(request.omit);
  FilePatterns patterns(project);
  options = optionsUnder(rulesMatching(
      isForOneFile ? patterns.matching({findNamedFile(project, request.file)}) : nullptr));
  if (target_ != nullptr) product = target_->product();
  if (languageOf(options, request.file) == Language::kC) language = Language::kC;
  addFileRules(manifest.rules);
  if (target_ != nullptr) addFileRules(target_->rules);
}

void ScopedOptions::readOmissions(const Strings& lists) {
  for (const std::string& list : lists) {
    for (const std::string_view key : split(list, ',')) {
      if (trim(key) == kFileRulesWord) {
        omitsFileRules_ = true;
      } else if (trim(key) == kCRuntimeWord) {
        omitsCRuntime_ = true;
      } else {
        omitted_.push_back(findOption(trim(key), {}).id);
      }
    }
  }
}

void ScopedOptions::addFileRules(const std::vector<Rule>& rules) {
  if (omitsFileRules_) return;
  for (const Rule& rule : rules) {
    if (!rule.files.empty() && variant_.holds(rule.when)) fileRules_.push_back(&rule);
  }
}

std::vector<const Rule*> ScopedOptions::rulesMatching(const PatternTest& matches) const {
  if (omitsFileRules_) return rulesFor(variant_, target_, nullptr);
  std::vector<const Rule*> rules = rulesFor(variant_, target_, matches);
  if (adopted_ == nullptr) return rules;
  for (const Rule& rule : adopted_->rules) {
    if (contains(fileRules_, &rule) && acceptsFiles(rule, matches)) rules.push_back(&rule);
  }
  return rules;
}

Options ScopedOptions::optionsUnder(const std::vector<const Rule*>& rules) const {
  Options layered = optionsFor(variant_, target_, rules);
  for (const Option option : omitted_) layered[option].clear();
  if (omitsCRuntime_) takeCRuntime(layered, site, true);
  return layered;
}

void ScopedOptions::adoptFileRules(const std::string& target) {
  const Manifest& manifest = *project.manifest;
  const auto found = manifest.targetIndex.find(target);
  if (found == manifest.targetIndex.end() || target_ != nullptr) return;
  adopted_ = &manifest.targets[found->second];
  addFileRules(adopted_->rules);
}

}  // namespace kflags
