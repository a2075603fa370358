// The options of one target or file, for a build system that runs the compilers itself.
#pragma once

#include "kflags/emit/file_group.h"
#include "kflags/project/project.h"
#include "kflags/resolve/target_graph.h"

namespace kflags {

// In the words of the command line; each may be empty.
struct ScopeRequest {
  std::string target;
  std::string file;
  std::string relativeTo;
  Strings omit;  // Comma lists of option keys, and of `file_rules`.
};

// The values that the request's target is built with; with no target, the variant's own.
ValueSet valuesInScope(const Variant& variant, const ScopeRequest& request);

struct ScopedOptions {
  ScopedOptions(const Project& project, const Variant& variant, const ScopeRequest& request);

  [[nodiscard]] CompileSettings settings() const { return {options, site, language, product}; }

  // Lets the rules for single files of the target of this name count too, if there is one.
  void adoptFileRules(const std::string& target);

  [[nodiscard]] const std::vector<const Rule*>& fileRules() const { return fileRules_; }

  // These absolute paths, by the rules for single files that apply to them.
  [[nodiscard]] std::vector<FileGroup> groupsOf(const Strings& files) const;

  // Writes kflags.mk, with the options of the files that those rules match now.
  [[nodiscard]] GeneratedFile generateMakefile(const Definitions& definitions,
                                               const std::string& folder) const;

  // A warning for each rule for single files that the options go without. `system` names a build
  // system that has one set of options for all files. If it is empty, --file can bring them in.
  [[nodiscard]] std::vector<Diagnostic> fileRuleWarnings(std::string_view system,
                                                         std::span<const Backend> backends) const;

  Options options;
  Site site;
  Language language = Language::kCxx;  // For the host compiler.
  Product product = Product::kObject;

 private:
  void addFileRules(const std::vector<Rule>& rules);
  [[nodiscard]] Options optionsUnder(const std::vector<const Rule*>& rules) const;

  const Project& project_;
  const Variant& variant_;
  const Target* target_ = nullptr;
  const Target* adopted_ = nullptr;
  std::vector<Option> omitted_;
  std::vector<const Rule*> fileRules_;
  bool hasFile_;
  bool omitsFileRules_ = false;
};

// Writes the files of a variant's own folder, which have the options of no target or file.
std::vector<GeneratedFile> generateVariantFiles(const Project& project,
                                                const Definitions& definitions,
                                                const std::string& folder);

}  // namespace kflags
