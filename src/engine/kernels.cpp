// Compiles a variant for the figures of its kernels alone.
#include "kflags/engine/survey.h"
#include "pool.h"

namespace kflags {
namespace {

// Only the CUDA units, each as machine code for all its architectures.
Plan measuringPlan(const Subject& subject) {
  const Plan whole = makePlan(subject.project, subject.variant, {});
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
  const TempFolder scratch{scratchParent()};
  Project project = subject.project;
  project.outputRoot = scratch.path();
  BuildRequest quiet = request;
  quiet.measures = true;
  ProjectTools tools(project, quiet, console);
  std::vector<PoolMember> members;
  members.push_back({std::make_unique<PlannedVariant>(
      project, subject.variant, forThisMachine(measuringPlan(subject), tools.toolchain), false,
      console)});
  BuildReport report = buildPool(members, quiet, tools, console)[0];
  return report.ok ? std::optional(std::move(report.kernels)) : std::nullopt;
}

}  // namespace kflags
