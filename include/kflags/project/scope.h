// The options of one target or file, for a build system that runs the compilers itself.
#pragma once

#include "kflags/project/project.h"
#include "kflags/resolve/target_graph.h"

namespace kflags {

// The command line's --target, --file, --relative-to and --omit. Each may be empty.
struct ScopeRequest {
  std::string target;
  std::string file;
  std::string relativeTo;
  Strings omit;  // Comma lists of option keys, `file_rules` and `c_runtime`.
};

// The values that the request's target is built with; with no target, the variant's own.
ValueSet valuesInScope(const Variant& variant, const ScopeRequest& request);

struct ScopedOptions {
  ScopedOptions(const Project& owner, const Variant& resolved, const ScopeRequest& request);

  [[nodiscard]] CompileSettings settings() const { return {options, site, language, product}; }

  // If the request names no target, adds the rules with `files` of the target of this name, but
  // none of that target's other options. Does nothing if the manifest has no such target.
  void adoptFileRules(const std::string& target);

  // The rules with `files` whose `when` holds. Empty under --omit file_rules.
  [[nodiscard]] const std::vector<const Rule*>& fileRules() const { return fileRules_; }

  // The rules that have no `files`, or a pattern that `matches` accepts.
  [[nodiscard]] std::vector<const Rule*> rulesMatching(const PatternTest& matches) const;
  [[nodiscard]] Options optionsUnder(const std::vector<const Rule*>& rules) const;

  [[nodiscard]] bool omits(Option option) const { return contains(omitted_, option); }

  const Project& project;
  const bool isForOneFile;
  Options options;
  Site site;
  Language language = Language::kCxx;  // For the host compiler.
  Product product = Product::kObject;

 private:
  void readOmissions(const Strings& lists);
  void addFileRules(const std::vector<Rule>& rules);

  const Variant& variant_;
  const Target* target_ = nullptr;
  const Target* adopted_ = nullptr;
  std::vector<Option> omitted_;
  std::vector<const Rule*> fileRules_;
  bool omitsFileRules_ = false;
  bool omitsCRuntime_ = false;
};

}  // namespace kflags
