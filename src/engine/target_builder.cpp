#include "target_builder.h"

#include "kflags/emit/guard.h"
#include "kflags/emit/stamp.h"
#include "kflags/toolchain/gpu_driver.h"
#include "twin_symbols.h"

namespace kflags {
namespace {

bool isShared(const TargetPlan& target) { return target.binary() == Binary::kShared; }

std::string buildFile(const TargetPlan& target, std::string_view stem, std::string_view extension) {
  return strf(".build/{}/{}{}", target.name, stem, extension);
}

std::string stampObject(const TargetPlan& target) {
  return buildFile(target, "kflags-stamp", target.host->objectExtension());
}

std::string deviceObjectOf(const TargetPlan& target) {
  return buildFile(target, "device-link", target.host->objectExtension());
}

// The files of the variant's folder that a target may load or run: the artifacts of its deps and
// of theirs, but for archives and OpenCL sources, of which it has copies.
Strings loadedArtifacts(const Plan& plan, const TargetPlan& target) {
  std::vector<size_t> reached = target.deps;
  Strings names;
  for (size_t next = 0; next < reached.size();) {
    const TargetPlan& dep = plan.targets[reached[next++]];
    for (const size_t further : dep.deps) addOnce(reached, further);
    if (dep.target->kind != TargetKind::kStatic && dep.target->kind != TargetKind::kOpencl)
      extend(names, dep.artifacts);
  }
  return names;
}

}  // namespace

TargetBuilder::TargetBuilder(const PlannedVariant& planned, bool isDryRun,
                             const std::vector<StepResult>& units, VariantSetups& setups,
                             Toolchain& toolchain, Outputs& outputs, LinkRunner& links,
                             Store& store, Progress& progress)
    : planned_(planned),
      plan_(planned.plan),
      isDryRun_(isDryRun),
      units_(units),
      setups_(setups),
      toolchain_(toolchain),
      outputs_(outputs),
      links_(links),
      store_(store),
      progress_(progress),
      site_(planned.project.site(planned.project.folder)),
      values_(planned.valuesDigest()),
      stamps_(plan_.targets.size()),
      deviceObjects_(plan_.targets.size()),
      results_(plan_.targets.size()) {}

std::string TargetBuilder::stampOf(const TargetPlan& target) const {
  const Definitions& definitions = planned_.generated(target.values).definitions;
  return stampText(definitions, optionsFor(definitions.variant), [&](JsonWriter& json) {
    json.key("target").string(target.name).key("targets").object();
    writeTarget(json, planned_.project, plan_, target);
    json.end();
  });
}

bool TargetBuilder::makeStamp(size_t target) {
  const TargetPlan& plan = plan_.targets[target];
  if (!plan.isLinked()) return true;
  const std::string name = buildFile(plan, "kflags-stamp", ".cpp");
  const std::string source = stampSource(planned_.generated(plan.values).definitions, stampOf(plan),
                                         plan.anchor, plan.host->backend());
  if (!isDryRun_) outputs_.write(name, source);

  LinkStep step{"", stampObject(plan)};
  step.command.args = compilerCommand(Language::kCxx, plan.options, site_, {});
  extend(step.command.args,
         plan.host->quickObject(step.input(name, hashOf(source)),
                                joinPath(LinkRequest::kScratch, step.outputName()),
                                rawLinkArguments(plan.options, site_)));
  step.command.facts = toolchain_.linker(*plan.host, plan.options);
  stamps_[target] = links_.run(step);
  if (!stamps_[target].isMade()) results_[target] = stamps_[target];
  return stamps_[target].isMade();
}

bool TargetBuilder::make(size_t target) {
  if (plan_.targets[target].isLinked()) {
    results_[target] = link(target);
  } else {
    if (!isDryRun_) stampImages(plan_.targets[target]);
    results_[target] = {StepResult::State::kReused};
  }
  if (!results_[target].isMade()) return false;
  const Strings loaded = loadedArtifacts(plan_, plan_.targets[target]);
  for (const std::string& artifact : plan_.targets[target].artifacts)
    outputs_.record({artifact, values_, loaded});
  return true;
}

void TargetBuilder::stampImages(const TargetPlan& target) {
  const std::string stamp = stampOf(target);
  for (size_t i = 0; i < target.artifacts.size() && target.units.empty(); ++i)
    outputs_.stage(target.artifacts[i], planned_.embedded[target.openclUnits[i]].text,
                   FileMode::kData);
  for (size_t i = 0; i < target.units.size(); ++i) {
    const std::string image = readFile(outputs_.pathOf(plan_.units[target.units[i]].output));
    outputs_.stage(
        target.artifacts[i],
        stampedImage(image, target.target->product(),
                     guardOf(planned_.generated(target.values).definitions).table, stamp),
        FileMode::kData);
  }
}

Strings TargetBuilder::objects(const std::vector<size_t>& units, LinkStep& step,
                               const Replacements& replacements) const {
  Strings paths;
  for (const size_t unit : units) {
    const auto other = replacements.find(plan_.units[unit].output);
    paths.push_back(other != replacements.end()
                        ? step.input(other->second.name, other->second.content)
                        : step.input(plan_.units[unit].output, units_[unit].content));
  }
  return paths;
}

// Covers the target's own objects, and the objects in these libraries.
std::vector<const CompileCommand*> TargetBuilder::compilesIn(const TargetPlan& target,
                                                             const std::vector<size_t>& libraries) {
  std::vector<size_t> units = target.units;
  for (const size_t library : libraries) {
    if (!isShared(plan_.targets[library])) extend(units, plan_.targets[library].units);
  }
  std::vector<const CompileCommand*> compiles;
  for (const size_t unit : units) addOnce(compiles, &setups_.of(plan_.units[unit].profile).command);
  return compiles;
}

// The archives whose device code no other link has taken.
std::vector<size_t> TargetBuilder::unresolvedArchives(const TargetPlan& target) {
  const auto linksOnce = [](const CompileCommand* one) {
    return one->gpu != nullptr && one->gpu->linksOnce();
  };
  std::set<size_t> resolved;
  for (const size_t index : target.libraries) {
    const TargetPlan& library = plan_.targets[index];
    if (!library.target->resolvesDeviceSymbols ||
        std::ranges::any_of(compilesIn(library, library.archives), linksOnce))
      continue;
    resolved.insert(index);
    resolved.insert(library.archives.begin(), library.archives.end());
  }
  std::vector<size_t> archives =
      target.binary() == Binary::kStatic ? target.archives : target.libraries;
  std::erase_if(archives,
                [&](size_t i) { return isShared(plan_.targets[i]) || resolved.contains(i); });
  return archives;
}

void TargetBuilder::addLibraries(const TargetPlan& target, LinkStep& step, LinkJob& job,
                                 const Replacements& replacements) const {
  using Kind = LinkedLibrary::Kind;
  for (const size_t other : target.libraries) {
    const TargetPlan& library = plan_.targets[other];
    const Kind ofArchive =
        contains(target.wholeArchives, other) ? Kind::kWholeArchive : Kind::kArchive;
    Replacement file{library.host->importName(library.artifacts[0]), results_[other].content};
    if (replacements.contains(file.name)) file = replacements.at(file.name);
    job.libraries.push_back(
        {step.input(file.name, file.content), isShared(library) ? Kind::kShared : ofArchive});
  }
}

std::optional<TargetBuilder::Replacements> TargetBuilder::separatedTwins(const TargetPlan& target) {
  Replacements replacements;
  if (target.binary() == Binary::kStatic || isDryRun_) return replacements;
  const TwinVerdict verdict = separateTwins(
      {planned_.project, plan_, units_, setups_, outputs_, store_, progress_.runner()}, target);
  if (!verdict.errors.empty()) {
    progress_.failed(progress_.label("link", target.artifacts[0], planned_.variant), "");
    for (const Diagnostic& error : verdict.errors) progress_.report(error);
    return std::nullopt;
  }
  for (const auto& [unit, bytes] : verdict.objects) {
    const std::string& output = plan_.units[unit].output;
    const std::string name = buildFile(target, "renamed", output.substr(output.find('/')));
    outputs_.write(name, bytes);
    replacements[output] = {name, hashOf(bytes)};
  }
  for (const size_t archive : target.archives) {
    const auto isReplaced = [&](size_t unit) { return verdict.objects.contains(unit); };
    if (std::ranges::any_of(plan_.targets[archive].units, isReplaced) &&
        !archiveAgain(target, archive, replacements))
      return std::nullopt;
  }
  return replacements;
}

// The library's own artifact stays as it is, since other links may need other renamings.
bool TargetBuilder::archiveAgain(const TargetPlan& user, size_t index, Replacements& replacements) {
  const TargetPlan& library = plan_.targets[index];
  LinkStep step{"archive", buildFile(user, "renamed/", library.artifacts[0])};
  LinkJob job{Binary::kStatic, library.options, site_, std::string(LinkRequest::kScratch),
              step.outputName()};
  job.inputs = objects(library.units, step, replacements);
  job.inputs.push_back(step.input(stampObject(library), stamps_[index].content));
  if (deviceObjects_[index] != Digest())
    job.inputs.push_back(step.input(deviceObjectOf(library), deviceObjects_[index]));
  step.command = library.host->link(job);
  step.isExpected = false;
  const StepResult result = links_.run(step);
  replacements[library.artifacts[0]] = {step.output, result.content};
  return result.isMade();
}

StepResult TargetBuilder::link(size_t index) {
  const TargetPlan& target = plan_.targets[index];
  const bool archives = target.binary() == Binary::kStatic;
  const std::optional<Replacements> replacements = separatedTwins(target);
  if (!replacements) return {StepResult::State::kFailed};
  const std::vector<const CompileCommand*> compiles = compilesIn(target, target.libraries);
  const Options options = withRawRuntime(target.options, compiles);
  LinkStep step{archives ? "archive" : "link", target.artifacts[0],
                LinkStep::Place::kAmongArtifacts};
  LinkJob job{target.binary(), options, site_, std::string(LinkRequest::kScratch), step.output};
  job.inputs = objects(target.units, step, *replacements);
  job.inputs.push_back(step.input(stampObject(target), stamps_[index].content));

  const std::string deviceObject = deviceObjectOf(target);
  const std::optional<StepResult> device = !archives || target.target->resolvesDeviceSymbols
                                               ? deviceLink(target, deviceObject)
                                               : std::nullopt;
  if (device && !device->isMade()) return *device;
  if (device) deviceObjects_[index] = device->content;
  if (device) job.inputs.push_back(step.input(deviceObject, device->content));

  if (!archives) {
    addLibraries(target, step, job, *replacements);
    job.deviceLinked = std::ranges::any_of(compiles, &CompileCommand::isRelocatable);
    job.toolkits = {toolchain_.optionalToolkit(options)};
    for (const CompileCommand* compile : compiles) {
      if (compile->gpu != nullptr) addOnce(job.toolkits, compile->toolkit);
    }
    std::erase(job.toolkits, nullptr);
    step.mode = FileMode::kExecutable;
  }
  step.command = target.host->link(job);
  if (!archives) {
    step.command.environment = linkEnvironment();
    step.command.facts = toolchain_.linker(*target.host, options);
  }
  StepResult result = links_.run(step);
  result.isProven = result.isProven && (!device || device->isProven) && stamps_[index].isProven;
  if (!result.isMade() || isDryRun_) return result;
  // The programs of the build look for the library under the soname that the user gave it.
  if (const std::string& name = step.command.loadName;
      !name.empty() && name != step.output && fileName(name) == name)
    outputs_.stage(name, readFile(outputs_.pathOf(step.output)), FileMode::kExecutable);
  return result;
}

std::optional<StepResult> TargetBuilder::deviceLink(const TargetPlan& target,
                                                    const std::string& object) {
  const std::vector<size_t> archives = unresolvedArchives(target);
  std::vector<const CompileCommand*> relocatable = compilesIn(target, archives);
  std::erase_if(relocatable, [](const CompileCommand* one) { return !one->isRelocatable(); });
  if (relocatable.empty()) return std::nullopt;
  const GpuDriver& driver = *relocatable[0]->gpu;
  for (const CompileCommand* compile : relocatable) {
    if (compile->toolkit == relocatable[0]->toolkit) continue;
    throw Error(target.target->where,
                strf("the target {} has relocatable code of both {} and {}", target.name,
                     backendName(driver.backend()), backendName(compile->backend)),
                "put that of one in a shared library");
  }
  LinkStep step{"device link", object};
  LinkJob job{target.binary(), target.options, site_, std::string(LinkRequest::kScratch),
              step.outputName()};
  job.inputs = objects(target.units, step);
  for (const size_t other : archives) {
    const TargetPlan& library = plan_.targets[other];
    // A static library does not wait for the archives of its deps.
    extend(job.inputs, target.binary() == Binary::kStatic || driver.linksOnce()
                           ? objects(library.units, step)
                           : Strings{step.input(library.artifacts[0], results_[other].content)});
  }
  step.command = driver.deviceLink(job, planned_.forTools(planned_.folder), relocatable);
  step.isExpected = false;
  return links_.run(step);
}

}  // namespace kflags
