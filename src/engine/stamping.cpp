#include "stamping.h"

#include "kflags/emit/stamp.h"
#include "tool_step.h"

namespace kflags {

std::string stampOf(const Project& project, const Definitions& definitions, const Plan& plan,
                    const TargetPlan& target) {
  const Variant& variant = definitions.variant;
  return stampText(definitions, optionsFor(variant), [&](JsonWriter& json) {
    json.key("target").string(target.target->name).key("targets").object();
    writeTarget(json, project, plan, target);
    json.end();
  });
}

std::pair<std::string, StepResult> makeStampObject(Workspace& workspace, const TargetPlan& target) {
  const Project& project = workspace.session.project;
  const std::string stem = strf(".build/{}/kflags-stamp", target.target->name);
  const std::string source = stampSource(
      workspace.definitions, stampOf(project, workspace.definitions, workspace.plan, target),
      target.anchor, target.host->backend());
  if (!workspace.session.request.dryRun) workspace.outputs.write(stem + ".cpp", source);

  Step step{"", strf("{}{}", stem, target.host->objectExtension())};
  const Site site = project.site(project.folder);
  step.command.args = {findHostCompiler(Language::kCxx, target.options, site)};
  extend(
      step.command.args,
      target.host->quickObject(step.input(stem + ".cpp", {StepResult::State::kRan, hashOf(source)}),
                               step.scratchOutput(), site.texts(target.options[Option::kLink])));
  return {step.output, runStep(workspace, step, {})};
}

void stampImages(Workspace& workspace, const TargetPlan& target) {
  if (workspace.session.request.dryRun) return;
  const Project& project = workspace.session.project;
  const std::string stamp = stampOf(project, workspace.definitions, workspace.plan, target);
  for (size_t i = 0; i < target.units.size(); ++i) {
    const std::string image =
        joinPath(workspace.folder, workspace.plan.units[target.units[i]].output);
    workspace.outputs.write(
        target.artifacts[i],
        stampedImage(readFile(joinPath(project.folder, image)), target.target->product(), stamp));
  }
}

}  // namespace kflags
