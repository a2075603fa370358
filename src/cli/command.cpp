// Loads the project and resolves the variant for a command, and reports their warnings.
#include "command.h"

namespace kflags {

Project Context::load(const std::string& outputRoot) const {
  Project project = loadProject(manifest, outputRoot);
  for (const Diagnostic& warning : project.manifest->warnings) console.report(warning);
  return project;
}

Variant Context::resolve(const Project& project) const {
  Variant variant = project.resolve(selection);
  for (const Diagnostic& warning : variant.warnings) console.report(warning);
  return variant;
}

}  // namespace kflags
