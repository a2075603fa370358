#include "planned_variant.h"

#include "kflags/project/scope.h"

namespace kflags {

PlannedVariant::PlannedVariant(const Project& owner, const Variant& resolved, Plan steps,
                               bool isDryRun, Console& console)
    : project(owner),
      variant(resolved),
      definitions(resolved),
      plan(std::move(steps)),
      folder(owner.variantFolder(resolved)),
      generated(owner.generatedFolder(resolved)) {
  if (isDryRun) {
    scratch_ = std::make_shared<TempFolder>(scratchParent());
    generated = scratch_->path();
  } else {
    lock_ = project.lock(variant, console);
  }
  for (const OpenclUnit& unit : plan.openclUnits) embedded.push_back(embedSource(project, unit));
  std::vector<GeneratedFile> files = generateVariantFiles(project, definitions, generated);
  extend(files, generateOpenclHeaders(*project.manifest, plan, embedded, generated));
  for (const GeneratedFile& file : files)
    generatedFiles.push_back({file.path, statusOf(file.path)});
}

// Relative where it can be, so that neither a tool's shell nor an object sees where the project is.
std::string PlannedVariant::forTools(const std::string& path) const {
  const std::string relative = relativePath(path, project.folder);
  return relative.starts_with("..") || relative.starts_with('-') ? path : relative;
}

Plan forThisMachine(Plan plan, Toolchain& toolchain) {
  for (Profile& profile : plan.profiles) toolchain.resolveMachine(profile);
  return plan;
}

const Toolkit* findToolkit(const Plan& plan, Toolchain& toolchain) {
  for (const Profile& profile : plan.profiles) {
    if (const Toolkit* toolkit = toolchain.optionalToolkit(profile.options)) return toolkit;
  }
  for (const TargetPlan& target : plan.targets) {
    if (const Toolkit* toolkit = toolchain.optionalToolkit(target.options)) return toolkit;
  }
  return nullptr;
}

}  // namespace kflags
