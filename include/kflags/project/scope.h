// The options of one target or file, for a build system that runs the compilers itself.
#pragma once

#include "kflags/emit/makefile.h"
#include "kflags/project/project.h"
#include "kflags/resolve/target_graph.h"
#include "kflags/support/files.h"

namespace kflags {

// In the words of the command line; each may be empty.
struct ScopeRequest {
  std::string target;
  std::string file;
  std::string relativeTo;
  Strings omit;  // Comma lists of option keys, `file_rules` and `c_runtime`.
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

  // Writes the generated files with these options, and then `more`. See emitFiles for `needed`.
  std::vector<GeneratedFile> generate(  // NOLINT(modernize-use-nodiscard): it is called to write.
      const Definitions& definitions, const std::string& folder, std::span<const Backend> needed,
      NamedTexts more = {}) const;

  // The first rule for single files that these options go without, though it has an option for
  // that compiler, or for the link. Null if there is none, or if the request names a file.
  [[nodiscard]] const Rule* lostFileRule(Backend backend) const;
  [[nodiscard]] const Rule* lostLinkRule() const;

  Options options;
  Site site;
  Language language = Language::kCxx;  // For the host compiler.
  Product product = Product::kObject;

 private:
  [[nodiscard]] RuledFiles ruledFiles() const;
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
  bool omitsCRuntime_ = false;
};

// Writes the files of a variant's own folder, which have the options of no target or file.
std::vector<GeneratedFile> generateVariantFiles(const Project& project,
                                                const Definitions& definitions,
                                                const std::string& folder);

}  // namespace kflags
