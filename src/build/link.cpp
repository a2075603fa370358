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
    if (target_.target->kind == TargetKind::kStatic) return archive(stamp, stamped);
    Step step{
        "link", target_.artifacts[0], {findHostCompiler(Language::kCxx, target_.options, site_)}};
    step.mode = FileMode::kExecutable;
    addObjects(step);
    step.add(stamp, stamped);
    StepResult device;
    if (const std::vector<const Profile*> relocatable = relocatableProfiles();
        !relocatable.empty()) {
      const std::string object = strf(".build/{}/device-link.o", target_.target->name);
      device = deviceLink(object, relocatable);
      if (device.state == State::kFailed) return device;
      step.add(object, device);
    }
    for (const size_t index : target_.libraries)
      step.add(plan_.targets[index].artifacts[0], targets_[index]);
    extend(step.args, linkArguments(target_.options, site_));
    addToolkit(step, device.state != State::kPending);
    if (isShared(target_)) extend(step.args, {"-shared", "-Wl,-soname," + target_.artifacts[0]});
    const auto shared = [&](size_t index) { return isShared(plan_.targets[index]); };
    if (std::any_of(target_.libraries.begin(), target_.libraries.end(), shared)) {
      step.args.emplace_back("-Wl,-rpath,$ORIGIN");
    }
    extend(step.args, {strf("-Wl,--dependency-file={}/{}", kScratch, kLinkDepfile), "-o",
                       step.scratchOutput()});
    StepResult result = runStep(workspace_, step, linkEnvironment());
    result.settled = result.settled && device.settled;
    return result;
  }

 private:
  static bool isShared(const TargetPlan& target) {
    return target.target->kind == TargetKind::kShared;
  }

  void addObjects(Step& step) const {
    for (const size_t index : target_.units) step.add(plan_.units[index].output, units_[index]);
  }

  StepResult archive(const std::string& stamp, const StepResult& stamped) {
    Step step{"archive", target_.artifacts[0], {findTool("AR", "ar"), "qcsD"}};
    step.args.push_back(step.scratchOutput());
    addObjects(step);
    step.add(stamp, stamped);
    return runStep(workspace_, step, {});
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

    Step step{"device link",
              object,
              {toolkit.nvcc, "-ccbin",
               nvccPath(findHostCompiler(Language::kCuda, target_.options, site_)), "-dlink"}};
    extend(step.args, dialectOf(Backend::kNvcc).options({options, site_, Language::kCuda}));
    if (isShared(target_)) step.args.emplace_back("-Xcompiler=-fPIC");
    extend(step.args, site_.texts(target_.options[Option::kDeviceLink]));
    addObjects(step);
    for (const size_t index : target_.libraries) {
      if (!isShared(plan_.targets[index]))
        step.add(plan_.targets[index].artifacts[0], targets_[index]);
    }
    Options libraries = target_.options;
    libraries.reset(Option::kLink);
    for (const std::string& arg : linkArguments(libraries, site_)) {
      if (arg.starts_with("-L") || arg.starts_with("-l") || arg.ends_with(".a")) {
        nvccPath(arg);
        step.args.push_back(arg);
      }
    }
    extend(step.args, {"-o", step.scratchOutput()});
    step.contents.push_back(
        workspace_.session.files.digest(joinPath(toolkit.programFolder, "nvlink")));

    workspace_.session.progress.expect(1);
    StepResult result = runStep(workspace_, step, compileEnvironment(Language::kCuda));
    if (result.state == State::kReused) workspace_.session.progress.skipped();
    return result;
  }

  // Host code may call the CUDA runtime with no .cu file in sight; an unused library costs nothing.
  void addToolkit(Step& step, bool deviceLinked) const {
    const Toolkit* toolkit = workspace_.session.toolbox.optionalToolkit(target_.options);
    if (toolkit == nullptr) return;
    const std::string_view runtime = target_.options.text(Option::kCudart);
    for (const std::string& folder : toolkit->libraryFolders) {
      step.args.push_back("-L" + folder);
      const bool loadsFromIt = runtime == "shared" || !target_.options[Option::kLibs].empty();
      if (loadsFromIt && fileName(folder) != "stubs")
        extend(step.args, {"-Xlinker", "-rpath=" + folder});
    }
    if (deviceLinked) step.args.emplace_back("-lcudadevrt");
    if (runtime == "shared") step.args.emplace_back("-lcudart");
    if (runtime == "static") extend(step.args, {"-lcudart_static", "-lrt", "-lpthread", "-ldl"});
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
  if (target.target->kind == TargetKind::kStatic) {
    Strings summary = site.texts(target.options[Option::kLink]);
    extend(summary, {findTool("AR", "ar"), findHostCompiler(Language::kCxx, target.options, site)});
    return summary;
  }
  Strings summary = linkArguments(target.options, site);
  extend(summary, site.texts(target.options[Option::kDeviceLink]));
  extend(summary, site.texts(target.options[Option::kCudaHost]));
  summary.emplace_back(target.options.text(Option::kCudart));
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
