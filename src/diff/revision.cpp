#include "revision.h"

#include "kflags/project/manifest_file.h"
#include "kflags/support/glob.h"
#include "revision_tree.h"

namespace kflags {
namespace {

std::vector<Word> sourcePatterns(const Manifest& manifest) {
  std::vector<Word> patterns;
  for (const Target& target : manifest.targets) {
    extend(patterns, target.sources);
    for (const Rule& rule : target.rules) extend(patterns, rule.sources);
  }
  return patterns;
}

std::vector<Word> wordsWithPaths(const Manifest& manifest) {
  std::vector<Word> words;
  forEachOptionEdit(manifest, [&](const OptionEdit& edit) {
    Problems().attempt([&] {
      extend(words, expandedItems(specOf(edit.option), edit.items, environmentVariable));
    });
  });
  extend(words, sourcePatterns(manifest));
  return words;
}

bool mayMatchBelow(const std::string& pattern, const std::string& folder) {
  const std::vector<std::string_view> parts = split(pattern, '/');
  const std::vector<std::string_view> steps = split(folder, '/');
  for (size_t i = 0; i < steps.size(); ++i) {
    if (parts[i] == "**") return true;
    if (i + 1 == parts.size() || !globMatches(parts[i], steps[i])) return false;
  }
  return true;
}

// A wildcard would silently leave out the sources of a missing submodule.
void checkWildcards(const Project& project, const RevisionTree& tree) {
  for (const Word& pattern : sourcePatterns(*project.manifest)) {
    if (!hasWildcard(pattern.text)) continue;
    for (const auto& [folder, error] : tree.missing()) {
      if (mayMatchBelow(normalPath(joinPath(project.folder, pattern.text)), folder))
        throw Error(Diagnostic(error).note(pattern.where, "this pattern may match its files"));
    }
  }
}

// An absolute path into the checkout would give the revision the checkout's files for its own.
std::optional<Diagnostic> pathIntoCheckout(const Manifest& manifest, const std::string& top,
                                           const RevisionTree& tree) {
  for (const Word& word : wordsWithPaths(manifest)) {
    std::string text;
    Problems().attempt([&] { text = slashedPath(Site{environmentVariable, "", ""}.text(word)); });
    // In an option such as -I/a/b, the path starts at the first slash.
    if (text.starts_with('-'))
      text.erase(0, text.find_first_of(kWindows ? top.substr(0, 1) : "/", 2));
    if (const size_t wildcard = text.find_first_of("*?"); wildcard != std::string::npos)
      text.resize(text.rfind('/', wildcard) + 1);
    if (!isAbsolute(text) || !tree.differsAt(realPath(text))) continue;
    return Diagnostic(
        word.where,
        strf("the absolute path {} leads to the checkout's files, which are not the revision's",
             text),
        "make the path relative to the manifest");
  }
  return std::nullopt;
}

}  // namespace

Project projectAt(const std::string& revision, const std::string& manifest,
                  const TempFolder& scratch) {
  const std::string path = findManifest(manifest).value_or("flags.json");
  const std::string folder = realPath(std::string(parentOf(path)));
  const GitRepository checkout = GitRepository::around(folder);
  const RevisionTree tree(checkout, revision, scratch);

  Project project;
  project.folder = realPath(joinPath(tree.top(), relativePath(folder, checkout.workTree)));
  project.outputRoot = scratch / "out";
  project.cacheFolder = cacheFolder(joinPath(folder, "kflags-out"));
  const std::string checkedOut = joinPath(project.folder, fileName(path));
  try {
    if (!statusOf(checkedOut).isFile())
      throw Error(strf("{} does not exist in the revision {}", path, revision));
    tree.addIgnored();
    project.manifest =
        loadManifest(checkedOut, strf("{}@{}", path, replaceAll(revision, "/", "-")));
  } catch (const Error& failure) {
    std::vector<Diagnostic> errors = failure.diagnostics();
    for (const auto& [submodule, error] : tree.missing()) errors.push_back(error);
    throw Error(std::move(errors));
  }
  checkWildcards(project, tree);
  project.lacksSources = tree.missing().empty()
                             ? pathIntoCheckout(*project.manifest, checkout.workTree, tree)
                             : tree.missing().begin()->second;
  return project;
}

}  // namespace kflags
