// The figures of a variant's kernels: from its build if there has been one, or else from compiles.
#include "dry_build.h"
#include "kernel_figures.h"

namespace kflags {
namespace {

bool runsPtxasForAll(const Profile& profile) {
  const auto isVirtual = [](const OptionItem& item) {
    return !Arch::parse(item.text).value_or(Arch{}).machineCode;
  };
  return profile.language == Language::kCuda && !usesDeviceLto(profile.options) &&
         std::ranges::none_of(profile.options[Option::kArch], isVirtual);
}

// Adds the figures that builds have left in the cache, and returns the plan of the other units.
Plan takeKnownFigures(const Subject& subject, BuildRequest request, Console& console,
                      std::vector<KernelFigures>& kernels) {
  request.dryRun = true;
  DryBuild build(subject, request, console);
  Plan rest = build.planned.plan;
  std::erase_if(rest.units, [&](const Unit& unit) {
    const auto figures = runsPtxasForAll(rest.profiles[unit.profile])
                             ? build.cache.units.figuresOf(build.setups.requestFor(unit))
                             : std::nullopt;
    if (figures) readKernelFigures(*figures, unit.source, kernels);
    return figures.has_value();
  });
  return rest;
}

// A plan of only the CUDA units, each compiled to machine code for all its architectures.
Plan measuringPlan(const Plan& whole) {
  Plan plan;
  plan.valueSets = whole.valueSets;
  plan.openclUnits = whole.openclUnits;  // A CUDA unit may embed them.
  for (const TargetPlan& target : whole.targets) {
    if (target.target->kind == TargetKind::kOpencl)
      plan.targets.emplace_back(target).libraries.clear();
  }
  std::map<size_t, size_t> profiles;
  for (Unit unit : whole.units) {
    Profile profile = whole.profiles[unit.profile];
    if (profile.language != Language::kCuda || profile.product == Product::kOptixIr) continue;
    const auto [place, added] = profiles.try_emplace(unit.profile, plan.profiles.size());
    unit.profile = place->second;
    plan.units.push_back(unit);
    if (!added) continue;
    if (!profile.usesNvrtc) profile.product = Product::kFatbin;
    profile.anchor.clear();
    profile.reportsFigures = true;
    for (OptionItem& item : profile.options[Option::kArch]) {
      const std::string number = Arch::parse(item.text).value_or(Arch{}).number;
      if (!number.empty()) item.text = number + "-real";
    }
    plan.profiles.push_back(std::move(profile));
  }
  return plan;
}

}  // namespace

std::optional<std::vector<KernelFigures>> measureKernels(const Subject& subject,
                                                         const BuildRequest& request,
                                                         Console& console) {
  std::vector<KernelFigures> kernels;
  Plan plan = measuringPlan(takeKnownFigures(subject, request, console, kernels));
  if (plan.units.empty()) return kernels;
  const TempFolder scratch{scratchParent()};
  Project project = subject.project;
  project.outputRoot = scratch.path();
  BuildRequest quiet = request;
  quiet.measures = true;
  ProjectTools tools(project, quiet, console);
  std::vector<PoolMember> members;
  members.push_back({std::make_unique<PlannedVariant>(project, subject.variant, std::move(plan),
                                                      GenerateIn::kVariantFolder, console)});
  BuildReport report = buildPool(members, quiet, tools, console)[0];
  extend(kernels, std::move(report.kernels));
  return report.ok ? std::optional(std::move(kernels)) : std::nullopt;
}

}  // namespace kflags
