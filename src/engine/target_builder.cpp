#include "target_builder.h"

#include "kflags/emit/stamp.h"
#include "kflags/toolchain/device_link.h"

namespace kflags {
namespace {

bool isShared(const TargetPlan& target) { return target.binary() == Binary::kShared; }

std::string buildFile(const TargetPlan& target, std::string_view stem, std::string_view extension) {
  return strf(".build/{}/{}{}", target.target->name, stem, extension);
}

std::string stampObject(const TargetPlan& target) {
  return buildFile(target, "kflags-stamp", target.host->objectExtension());
}

}  // namespace

TargetBuilder::TargetBuilder(const PlannedVariant& planned, bool isDryRun,
                             const std::vector<StepResult>& units, VariantSetups& setups,
                             Toolchain& toolchain, Outputs& outputs, LinkRunner& links)
    : planned_(planned),
      plan_(planned.plan),
      isDryRun_(isDryRun),
      units_(units),
      setups_(setups),
      toolchain_(toolchain),
      outputs_(outputs),
      links_(links),
      site_(planned.project.site(planned.project.folder)),
      stamps_(plan_.targets.size()),
      results_(plan_.targets.size()) {}

std::string TargetBuilder::stampOf(const TargetPlan& target) const {
  return stampText(planned_.definitions, optionsFor(planned_.variant), [&](JsonWriter& json) {
    json.key("target").string(target.target->name).key("targets").object();
    writeTarget(json, planned_.project, plan_, target);
    json.end();
  });
}

bool TargetBuilder::makeStamp(size_t target) {
  const TargetPlan& plan = plan_.targets[target];
  if (!plan.isLinked()) return true;
  const std::string name = buildFile(plan, "kflags-stamp", ".cpp");
  const std::string source =
      stampSource(planned_.definitions, stampOf(plan), plan.anchor, plan.host->backend());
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
  return results_[target].isMade();
}

void TargetBuilder::stampImages(const TargetPlan& target) {
  const std::string stamp = stampOf(target);
  for (size_t i = 0; i < target.artifacts.size() && target.units.empty(); ++i)
    outputs_.stage(target.artifacts[i], planned_.embedded[target.openclUnits[i]].text,
                   FileMode::kData);
  for (size_t i = 0; i < target.units.size(); ++i) {
    const std::string image = readFile(outputs_.pathOf(plan_.units[target.units[i]].output));
    outputs_.stage(target.artifacts[i], stampedImage(image, target.target->product(), stamp),
                   FileMode::kData);
  }
}

Strings TargetBuilder::objects(const TargetPlan& target, LinkStep& step) const {
  Strings paths;
  for (const size_t unit : target.units)
    paths.push_back(step.input(plan_.units[unit].output, units_[unit].content));
  return paths;
}

// Of the objects that the link takes in. A shared library has had its own link.
std::vector<const CompileCommand*> TargetBuilder::compilesIn(const TargetPlan& target) {
  std::vector<size_t> units = target.units;
  for (const size_t library : target.libraries) {
    if (!isShared(plan_.targets[library])) extend(units, plan_.targets[library].units);
  }
  std::vector<const CompileCommand*> compiles;
  for (const size_t unit : units) addOnce(compiles, &setups_.of(plan_.units[unit].profile).command);
  return compiles;
}

StepResult TargetBuilder::link(size_t index) {
  const TargetPlan& target = plan_.targets[index];
  const bool archives = target.binary() == Binary::kStatic;
  std::vector<const CompileCommand*> compiles = compilesIn(target);
  const Options options = withRawRuntime(target.options, compiles);
  LinkStep step{archives ? "archive" : "link", target.artifacts[0],
                LinkStep::Place::kAmongArtifacts};
  LinkJob job{target.binary(), options, site_, std::string(LinkRequest::kScratch), step.output};
  job.inputs = objects(target, step);
  job.inputs.push_back(step.input(stampObject(target), stamps_[index].content));

  StepResult device;
  Outputs::Loader loader{step.output, hashOf(planned_.definitions.text), {}};
  if (!archives) {
    std::erase_if(compiles, [](const CompileCommand* one) { return !one->isRelocatable(); });
    if (!compiles.empty()) {
      const std::string object = buildFile(target, "device-link", target.host->objectExtension());
      device = deviceLink(target, object, compiles);
      if (!device.isMade()) return device;
      job.inputs.push_back(step.input(object, device.content));
      job.deviceLinked = true;
    }
    for (const size_t other : target.libraries) {
      const TargetPlan& library = plan_.targets[other];
      job.inputs.push_back(
          step.input(library.host->importName(library.artifacts[0]), results_[other].content));
      if (isShared(library)) loader.libraries.push_back(library.artifacts[0]);
    }
    job.loadsLibraries = !loader.libraries.empty();
    job.toolkit = toolchain_.optionalToolkit(options);
    step.mode = FileMode::kExecutable;
  }
  step.command = target.host->link(job);
  if (!archives) {
    step.command.environment = linkEnvironment();
    step.command.facts = toolchain_.linker(*target.host, options);
  }
  StepResult result = links_.run(step);
  result.isProven = result.isProven && device.isProven && stamps_[index].isProven;
  if (result.isMade()) outputs_.record(std::move(loader));
  return result;
}

StepResult TargetBuilder::deviceLink(const TargetPlan& target, const std::string& object,
                                     const std::vector<const CompileCommand*>& relocatable) {
  LinkStep step{"device link", object};
  LinkJob job{target.binary(), target.options, site_, std::string(LinkRequest::kScratch),
              step.outputName()};
  job.inputs = objects(target, step);
  for (const size_t other : target.libraries) {
    if (!isShared(plan_.targets[other]))
      job.inputs.push_back(step.input(plan_.targets[other].artifacts[0], results_[other].content));
  }
  step.command = deviceLinkCommand(job, planned_.forTools(planned_.folder), relocatable);
  step.isExpected = false;
  return links_.run(step);
}

}  // namespace kflags
