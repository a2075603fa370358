// The options of one target or file, for a build system that runs the compilers itself.
#pragma once

#include "kflags/project/project.h"

namespace kflags {

// In the words of the command line; each may be empty.
struct ScopeRequest {
  std::string target;
  std::string file;
  std::string relativeTo;
  Strings omit;  // Comma lists of option keys.
};

struct ScopedOptions {
  ScopedOptions(const Project& project, const Variant& variant, const ScopeRequest& request);

  [[nodiscard]] CompileSettings settings() const { return {options, site, language, product}; }

  // A warning for each rule for single files that the options go without. `system` names a build
  // system that has one set of options for all files. If it is empty, --file can bring them in.
  [[nodiscard]] std::vector<Diagnostic> fileRuleWarnings(std::string_view system,
                                                         std::span<const Backend> backends) const;

  Options options;
  Site site;
  Language language = Language::kCxx;  // For the host compiler.
  Product product = Product::kObject;

 private:
  std::vector<const Rule*> fileRules_;
  bool hasFile_;
};

}  // namespace kflags
