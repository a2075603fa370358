// Prepares a variant for its build: locks its folder, embeds OpenCL sources and generates headers.
#include "planned_variant.h"

#include "kflags/project/write_generated.h"
#include "kflags/support/record.h"

namespace kflags {

PlannedVariant::PlannedVariant(const Project& owner, const Variant& resolved, Plan steps,
                               GenerateIn place, Console& console, const std::string& scratchIn)
    : project(owner),
      variant(resolved),
      plan(std::move(steps)),
      folder(owner.variantFolder(resolved)) {
  if (place == GenerateIn::kScratchFolder) {
    scratch_ = std::make_shared<TempFolder>(scratchIn.empty() ? scratchParent() : scratchIn);
  } else {
    lock_ = project.lock(variant, console);
  }
  for (const OpenclUnit& unit : plan.openclUnits)
    embedded.push_back(embedSource(project, unit, plan.variantOf(unit.values)));
  std::set<size_t> used = {0};
  for (const Profile& profile : plan.profiles) used.insert(profile.values);
  for (const TargetPlan& target : plan.targets) used.insert(target.values);
  for (const size_t values : used) {
    const std::string suffix = values == 0 ? "" : plan.valueSets[values].suffix;
    const std::string path =
        (scratch_ ? *scratch_ / "gen" : project.generatedFolder(variant)) + suffix;
    const Generated& own =
        generated_.try_emplace(values, values == 0 ? variant : plan.variantOf(values), path)
            .first->second;
    std::vector<GeneratedFile> files = generateVariantFiles(project, own.definitions, path);
    extend(files, generateOpenclHeaders(*project.manifest, plan, values, embedded, path));
    for (const GeneratedFile& file : files)
      generatedFiles.push_back({file.path, statusOf(file.path)});
  }
}

Digest PlannedVariant::valuesDigest() const {
  std::string text = generated(0).definitions.text + generated(0).definitions.runTimeNames;
  const Manifest& manifest = *project.manifest;
  for (const Target& target : manifest.targets) {
    for (const Assignment& set : target.set) {
      const Switch& spec = manifest.switches[set.index];
      text += encode(target.name, spec.name, valueText(spec.type, set.value));
    }
  }
  return hashOf(text);
}

// The path is relative where possible, so that no tool's shell and no object sees the project's
// place.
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
