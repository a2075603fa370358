#include "kflags/project/file_rules.h"

#include "kflags/project/file_patterns.h"

namespace kflags {
namespace {

// False where the pattern's extension shows that its sources are for another compiler.
bool mayBeCompiledBy(Backend backend, const Word& pattern) {
  if (pattern.text.ends_with(".cl")) return backend == Backend::kOpencl;
  const std::optional<Language> language = languageOf(Options(), pattern.text);
  if (!language) return true;
  const bool isForHost = backend == Backend::kHost || backend == Backend::kMsvc;
  return backend != Backend::kOpencl && !(isForHost && language == Language::kCuda);
}

// Whether the rule edits an option that `isWanted` accepts, and that --omit does not name.
bool editsWantedOption(const ScopedOptions& scope, const Rule& rule,
                       const std::function<bool(Option)>& isWanted) {
  return std::ranges::any_of(rule.options, [&](const OptionEdit& edit) {
    return isWanted(edit.option) && !scope.omits(edit.option);
  });
}

// The option `language` overrules a source's extension.
bool extensionsTellLanguages(const ScopedOptions& scope) {
  const auto setsLanguage = [](const OptionEdit& edit) { return edit.option == Option::kLanguage; };
  return scope.options[Option::kLanguage].empty() &&
         std::ranges::none_of(scope.fileRules(), [&](const Rule* rule) {
           return std::ranges::any_of(rule->options, setsLanguage);
         });
}

// `files` has, for each file's name in the result, the paths that lead to that file.
std::vector<FileGroup> groupWith(FilePatterns& patterns, const ScopedOptions& scope,
                                 const std::map<std::string, Strings>& files) {
  std::vector<FileGroup> groups;
  std::map<std::vector<const Rule*>, size_t> places;
  for (const auto& [file, paths] : files) {
    const auto [place, added] =
        places.try_emplace(scope.rulesMatching(patterns.matching(paths)), groups.size());
    if (added) groups.push_back({{}, scope.optionsUnder(place->first)});
    groups[place->second].files.push_back(file);
  }
  return groups;
}

}  // namespace

std::vector<FileGroup> groupByRules(const ScopedOptions& scope, const Strings& files) {
  FilePatterns patterns(scope.project);
  std::map<std::string, Strings> paths;
  for (const std::string& file : files) paths[file] = {file};
  return groupWith(patterns, scope, paths);
}

RuledFiles findRuledFiles(const ScopedOptions& scope) {
  FilePatterns patterns(scope.project);
  RuledFiles ruled;
  // By location. `**` matches a file behind a linked folder only by the path through the link.
  std::map<std::string, Strings> paths;
  const auto add = [&](const std::string& path) {
    addOnce(paths[patterns.locationOf(path)], path);
  };
  for (const Rule* rule : scope.fileRules()) {
    for (const Word& pattern : rule->files) {
      if (!hasWildcard(pattern.text)) {
        add(pattern.text);  // Make may generate it later.
        continue;
      }
      for (const std::string& file : patterns.globber().expand(pattern.text)) add(file);
      addOnce(ruled.patterns, patterns.resolved(pattern.text));
    }
  }
  ruled.groups = groupWith(patterns, scope, paths);
  return ruled;
}

const Rule* lostFileRule(const ScopedOptions& scope, Backend backend) {
  if (scope.isForOneFile) return nullptr;
  const bool trustsExtensions = extensionsTellLanguages(scope);
  const auto reachesBackend = [&](Option option) { return reaches(option, backend); };
  const auto mayBeForBackend = [&](const Word& pattern) {
    return mayBeCompiledBy(backend, pattern);
  };
  for (const Rule* rule : scope.fileRules()) {
    if (editsWantedOption(scope, *rule, reachesBackend) &&
        (!trustsExtensions || std::ranges::any_of(rule->files, mayBeForBackend)))
      return rule;
  }
  return nullptr;
}

const Rule* lostLinkRule(const ScopedOptions& scope) {
  if (scope.isForOneFile) return nullptr;
  const auto reachesLink = [](Option option) { return contains(kHostLinkOptions, option); };
  for (const Rule* rule : scope.fileRules()) {
    if (editsWantedOption(scope, *rule, reachesLink)) return rule;
  }
  return nullptr;
}

}  // namespace kflags
