#include "kflags/project/scope.h"

#include "kflags/project/file_patterns.h"

namespace kflags {
namespace {

// In --omit, these stand for all rules for single files, and for cl.exe's /MD and /MT.
constexpr std::string_view kFileRulesWord = "file_rules";
constexpr std::string_view kCRuntimeWord = "c_runtime";

// False where the pattern's extension shows that its sources are for another compiler.
bool mayBeCompiledBy(Backend backend, const Word& pattern) {
  if (pattern.text.ends_with(".cl")) return backend == Backend::kOpencl;
  const std::optional<Language> language = languageOf(Options(), pattern.text);
  if (!language) return true;
  const bool isForHost = backend == Backend::kHost || backend == Backend::kMsvc;
  return backend != Backend::kOpencl && !(isForHost && language == Language::kCuda);
}

// A path from the current folder if there is such a file, and otherwise one from the manifest.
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

ScopedOptions::ScopedOptions(const Project& project, const Variant& variant,
                             const ScopeRequest& request)
    : site(project.site(request.relativeTo.empty() ? "" : realPath(request.relativeTo))),
      project_(project),
      variant_(variant),
      hasFile_(!request.file.empty()) {
  const Manifest& manifest = *project.manifest;
  if (!request.target.empty()) target_ = &manifest.targets[manifest.findTarget(request.target)];
  for (const std::string& list : request.omit) {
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
  FilePatterns patterns(project);
  const PatternTest matches =
      hasFile_ ? patterns.matchingPath(findNamedFile(project, request.file)) : nullptr;
  options = optionsUnder(rulesFor(variant, target_, omitsFileRules_ ? nullptr : matches));
  if (target_ != nullptr) product = target_->product();
  if (languageOf(options, request.file) == Language::kC) language = Language::kC;
  addFileRules(manifest.rules);
  if (target_ != nullptr) addFileRules(target_->rules);
}

void ScopedOptions::addFileRules(const std::vector<Rule>& rules) {
  if (omitsFileRules_) return;
  for (const Rule& rule : rules) {
    if (!rule.files.empty() && variant_.holds(rule.when)) fileRules_.push_back(&rule);
  }
}

Options ScopedOptions::optionsUnder(const std::vector<const Rule*>& rules) const {
  Options layered = optionsFor(variant_, target_, rules);
  for (const Option option : omitted_) layered[option].clear();
  if (omitsCRuntime_) takeCRuntime(layered, site, true);
  return layered;
}

void ScopedOptions::adoptFileRules(const std::string& target) {
  const Manifest& manifest = *project_.manifest;
  const auto found = manifest.targetIndex.find(target);
  if (found == manifest.targetIndex.end() || target_ != nullptr) return;
  adopted_ = &manifest.targets[found->second];
  addFileRules(adopted_->rules);
}

std::vector<FileGroup> ScopedOptions::groupsOf(const Strings& files) const {
  FilePatterns patterns(project_);
  std::vector<FileGroup> groups;
  std::map<std::vector<const Rule*>, size_t> places;
  for (const std::string& file : files) {
    std::vector<const Rule*> rules =
        rulesFor(variant_, adopted_ != nullptr ? adopted_ : target_,
                 omitsFileRules_ ? nullptr : patterns.matchingPath(file));
    std::erase_if(rules, [&](const Rule* rule) {
      return adopted_ != nullptr && rule->files.empty() &&
             std::ranges::any_of(adopted_->rules, [&](const Rule& own) { return &own == rule; });
    });
    const auto [place, added] = places.try_emplace(rules, groups.size());
    if (added) groups.push_back({{}, optionsUnder(rules)});
    groups[place->second].files.push_back(file);
  }
  return groups;
}

RuledFiles ScopedOptions::ruledFiles() const {
  FilePatterns patterns(project_);
  RuledFiles ruled;
  Strings files;
  for (const Rule* rule : fileRules_) {
    for (const Word& pattern : rule->files) {
      // A source that is named in full may be generated later.
      const bool isName = pattern.text.find_first_of("*?") == std::string::npos;
      for (const std::string& file :
           isName ? Strings{pattern.text} : patterns.globber().expand(pattern.text))
        files.push_back(patterns.locationOf(file));
      if (!isName) addOnce(ruled.patterns, patterns.resolved(pattern.text));
    }
  }
  sortUnique(files);
  ruled.groups = groupsOf(files);
  return ruled;
}

std::vector<GeneratedFile> ScopedOptions::generate(const Definitions& definitions,
                                                   const std::string& folder,
                                                   std::span<const Backend> needed,
                                                   NamedTexts more) const {
  std::vector<Backend> lacking(kBackends.begin(), kBackends.end());
  std::erase_if(lacking, [&](Backend backend) { return lostFileRule(backend) == nullptr; });
  NamedTexts texts = generatedTexts(definitions, settings(), folder, needed, lacking);
  texts.emplace_back(kMakefileName,
                     makefileText(definitions, settings(), folder, [&] { return ruledFiles(); }));
  extend(texts, std::move(more));
  return generateFiles(folder, texts);
}

const Rule* ScopedOptions::lostFileRule(Backend backend) const {
  if (hasFile_) return nullptr;
  const auto matters = [&](const OptionEdit& edit) {
    return reaches(edit.option, backend) && !contains(omitted_, edit.option);
  };
  const auto setsLanguage = [](const OptionEdit& edit) { return edit.option == Option::kLanguage; };
  const auto isOwn = [&](const Word& pattern) { return mayBeCompiledBy(backend, pattern); };
  const bool trustsExtensions =
      options[Option::kLanguage].empty() && std::ranges::none_of(fileRules_, [&](const Rule* rule) {
        return std::ranges::any_of(rule->options, setsLanguage);
      });
  const auto found = std::ranges::find_if(fileRules_, [&](const Rule* rule) {
    return std::ranges::any_of(rule->options, matters) &&
           (!trustsExtensions || std::ranges::any_of(rule->files, isOwn));
  });
  return found != fileRules_.end() ? *found : nullptr;
}

const Rule* ScopedOptions::lostLinkRule() const {
  if (hasFile_) return nullptr;
  const auto matters = [&](const OptionEdit& edit) {
    return contains(kHostLinkOptions, edit.option) && !contains(omitted_, edit.option);
  };
  const auto found = std::ranges::find_if(
      fileRules_, [&](const Rule* rule) { return std::ranges::any_of(rule->options, matters); });
  return found != fileRules_.end() ? *found : nullptr;
}

std::vector<GeneratedFile> generateVariantFiles(const Project& project,
                                                const Definitions& definitions,
                                                const std::string& folder) {
  return ScopedOptions(project, definitions.variant, {}).generate(definitions, folder, {});
}

}  // namespace kflags
