#include "link.h"

#include "stamping.h"
#include "tool_step.h"

namespace kflags {
namespace {

using State = StepResult::State;

class Linker {
 public:
  Linker(Workspace& workspace, const TargetPlan& target, const std::vector<StepResult>& units,
         const std::vector<StepResult>& targets)
      : workspace_(workspace),
        plan_(workspace.plan),
        target_(target),
        units_(units),
        targets_(targets),
        site_(workspace.session.project.site(workspace.session.project.folder)) {}

  StepResult link() {
    const auto [stamp, stamped] = makeStampObject(workspace_, target_);
    if (stamped.state == State::kFailed) return stamped;
    const bool archives = target_.binary() == Binary::kStatic;
    Step step{archives ? "archive" : "link", target_.artifacts[0]};
    LinkJob job{target_.binary(), target_.options, site_, std::string(kScratch), step.output};
    job.inputs = objects(step);
    job.inputs.push_back(step.input(stamp, stamped));
    if (archives) {
      step.command = target_.host->link(job);
      return runStep(workspace_, step, {});
    }

    StepResult device;
    if (const std::vector<const Profile*> relocatable = relocatableProfiles();
        !relocatable.empty()) {
      const std::string object =
          strf(".build/{}/device-link{}", target_.target->name, target_.host->objectExtension());
      device = deviceLink(object, relocatable);
      if (device.state == State::kFailed) return device;
      job.inputs.push_back(step.input(object, device));
      job.deviceLinked = true;
    }
    for (const size_t index : target_.libraries) {
      const TargetPlan& library = plan_.targets[index];
      job.inputs.push_back(
          step.input(library.host->importName(library.artifacts[0]), targets_[index]));
      job.loadsLibraries = job.loadsLibraries || isShared(library);
    }
    job.toolkit = workspace_.session.toolbox.optionalToolkit(target_.options);
    step.command = target_.host->link(job);
    step.searcher = target_.host;
    step.mode = FileMode::kExecutable;
    StepResult result = runStep(workspace_, step, linkEnvironment());
    result.settled = result.settled && device.settled;
    return result;
  }

 private:
  static bool isShared(const TargetPlan& target) { return target.binary() == Binary::kShared; }

  Strings objects(Step& step) const {
    Strings paths;
    for (const size_t index : target_.units)
      paths.push_back(step.input(plan_.units[index].output, units_[index]));
    return paths;
  }

  // A shared library has had its own device link.
  [[nodiscard]] std::vector<const Profile*> relocatableProfiles() const {
    std::vector<size_t> units = target_.units;
    for (const size_t index : target_.libraries) {
      if (!isShared(plan_.targets[index])) extend(units, plan_.targets[index].units);
    }
    std::vector<const Profile*> profiles;
    for (const size_t index : units) {
      const Profile& profile = plan_.profiles[plan_.units[index].profile];
      if (profile.language == Language::kCuda && profile.options.isOn(Option::kRdc))
        addOnce(profiles, &profile);
    }
    return profiles;
  }

  StepResult deviceLink(const std::string& object, const std::vector<const Profile*>& relocatable) {
    const Toolkit& toolkit = workspace_.session.toolbox.toolkit(target_.options);
    Options options;
    for (const Profile* profile : relocatable) {
      extend(options[Option::kArch], profile->options[Option::kArch]);
      if (profile->options.isOn(Option::kDeviceDebug))
        options[Option::kDeviceDebug] = profile->options[Option::kDeviceDebug];
    }
    std::vector<OptionItem>& archs = options[Option::kArch];
    if (!archs.empty() && archs[0].text.starts_with("all")) archs.resize(1);
    nvccPath(workspace_.folder);

    Step step{"device link", object};
    Strings& args = step.command.args;
    args = compilerCommand(Language::kCuda, target_.options, site_, toolkit.nvcc);
    args.emplace_back("-dlink");
    extend(args, dialectOf(Backend::kNvcc).options({options, site_, Language::kCuda}));
    const std::string_view independence = target_.host->positionIndependence();
    if (isShared(target_) && !independence.empty())
      args.push_back(strf("-Xcompiler={}", independence));
    extend(args, site_.texts(target_.options[Option::kDeviceLink]));
    extend(args, objects(step));
    for (const size_t index : target_.libraries) {
      if (!isShared(plan_.targets[index]))
        args.push_back(step.input(plan_.targets[index].artifacts[0], targets_[index]));
    }
    extend(args, nvccLibraryArguments(target_.options, site_));
    extend(args, {"-o", step.scratchOutput()});
    step.searcher = &gccDriver();  // nvcc has its words for libraries on every system.
    step.contents.push_back(workspace_.session.files.digest(toolkit.program("nvlink")));

    workspace_.session.progress.expect(1);
    StepResult result = runStep(workspace_, step, compileEnvironment(Language::kCuda));
    if (result.state == State::kReused) workspace_.session.progress.skipped();
    return result;
  }

  Workspace& workspace_;
  const Plan& plan_;
  const TargetPlan& target_;
  const std::vector<StepResult>& units_;
  const std::vector<StepResult>& targets_;
  Site site_;
};

}  // namespace

Strings linkSummary(const Project& project, const TargetPlan& target) {
  if (target.target->product() != Product::kObject) return {};
  const Site site = project.site(project.folder);
  Strings summary = target.host->link({target.binary(), target.options, site, "", ""}).args;
  for (const Option option :
       {Option::kLink, Option::kDeviceLink, Option::kCudaHost, Option::kCudart})
    extend(summary, site.texts(target.options[option]));
  summary.push_back(findHostCompiler(Language::kCxx, target.options, site));
  return summary;
}

StepResult linkTarget(Workspace& workspace, const TargetPlan& target,
                      const std::vector<StepResult>& units,
                      const std::vector<StepResult>& targets) {
  if (target.target->product() != Product::kObject) {
    stampImages(workspace, target);
    return {State::kReused};
  }
  return Linker(workspace, target, units, targets).link();
}

}  // namespace kflags
