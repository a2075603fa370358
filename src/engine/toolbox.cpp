#include "toolbox.h"

#include "kflags/toolchain/argument_meaning.h"

namespace kflags {
namespace {

void refuseSwitchesInEnvironment(const Manifest& manifest) {
  for (const auto& [variable, args] : nvccEnvironmentArguments()) {
    std::vector<MacroOption> macros;
    for (const Argument& argument : parseCommand(Tool::kNvcc, args).arguments)
      extend(macros, macrosOf(argument));
    for (const MacroOption& macro : macros) {
      const auto owner = manifest.macroIndex.find(macro.name);
      if (owner == manifest.macroIndex.end()) continue;
      const Switch& spec = manifest.switches[owner->second];
      throw Error(spec.where,
                  strf("{} sets {} for nvcc alone, but it is a switch", variable, macro.name),
                  strf("take it out of {}, and use kflags -D {}=VALUE", variable, spec.name));
    }
  }
}

}  // namespace

Toolbox::Toolbox(const Project& project, const BuildRequest& request)
    : project_(project),
      site_(project.site(project.folder)),
      nvcc_(findNvcc(request.nvcc)),
      launcher_(request.launcher.empty() ? "" : requiredProgram(request.launcher, "--launcher")) {}

const Toolkit& Toolbox::toolkit(const Options& options) {
  if (!nvcc_) throw missingNvcc();
  if (!toolkit_) toolkit_ = probeToolkit(*nvcc_, findHostCompiler(Language::kCuda, options, site_));
  return *toolkit_;
}

const Toolkit* Toolbox::optionalToolkit(const Options& options) {
  // Only nvcc for Windows works with cl.exe.
  if (!kWindows && &hostDriver(Language::kCuda, options, site_) == &msvcDriver()) return nullptr;
  // With another variant's host compiler, nvcc may yet work.
  const std::string hosts =
      strf("{}\n{}", options.text(Option::kCudaHost), options.text(Option::kCxx));
  try {
    if (nvcc_ && !toolkit_ && !contains(failedHosts_, hosts)) toolkit(options);
  } catch (const Error& failure) {
    failedHosts_.push_back(hosts);
    toolkitFailure_ = failure.what();
  }
  return toolkit_ ? &*toolkit_ : nullptr;
}

Strings Toolbox::baseCommand(const Profile& profile) const {
  if (profile.usesNvrtc) {
    Strings command = {"nvrtc"};
    extend(command, dialectOf(Backend::kNvrtc).options({profile.options, project_.site()}));
    return command;
  }
  const bool cuda = profile.language == Language::kCuda;
  Strings command = compilerCommand(profile.language, profile.options, site_, nvcc_);
  if (cuda) {
    refuseSwitchesInEnvironment(*project_.manifest);
  } else {
    extend(command, profile.host->preliminaries());
  }
  extend(command, dialectOf(profile.backend())
                      .options({profile.options, site_, profile.language, profile.product}));
  const std::string_view independence = profile.host->positionIndependence();
  if (profile.positionIndependent && !independence.empty())
    command.push_back(strf("{}{}", cuda ? "-Xcompiler=" : "", independence));
  if (profile.reportsUsage) command.emplace_back("-Xptxas=-v");
  return command;
}

CompilerFacts Toolbox::probe(const Strings& command, const Profile& profile) {
  const Toolkit* toolkit = toolkit_ ? &*toolkit_ : nullptr;
  if (profile.usesNvrtc) return nvrtc(toolkit).facts(command);
  const bool byNvcc = profile.language == Language::kCuda && toolkit != nullptr;
  try {
    CompilerFacts facts = profile.host->probe({command, project_.folder}, profile.language);
    if (byNvcc && profile.host == &msvcDriver())
      extend(facts.searchFolders, toolkit->includeFolders);
    return facts;
  } catch (const Error&) {
    if (byNvcc) checkArchitectures(profile.options, *toolkit);
    throw;
  }
}

const CompilerFacts& Toolbox::facts(const Strings& command, const Profile& profile) {
  std::unique_lock lock(mutex_);
  Probe& entry = probes_[{command, profile.language}];
  lock = std::unique_lock(entry.mutex, std::defer_lock);
  lock.lock();
  if (!entry.facts) entry.facts = probe(command, profile);
  return *entry.facts;
}

const Nvrtc& Toolbox::nvrtc(const Toolkit* toolkit) {
  const std::lock_guard lock(mutex_);
  if (!nvrtc_) nvrtc_ = Nvrtc::load(toolkit != nullptr ? toolkit->runtimeFolders() : Strings());
  if (!nvrtc_)
    throw Error("cannot load NVRTC",
                "install the CUDA toolkit, or put NVRTC's library on the loader's path");
  return *nvrtc_;
}

}  // namespace kflags
