// Puts the two tiers of a build to work on two variants, with no object of either.
#include "engine.h"
#include "explain.h"
#include "kflags/engine/survey.h"
#include "kflags/support/parallel.h"

namespace kflags {
namespace {

BuildRequest asDryRun(BuildRequest request) {
  request.dryRun = true;
  return request;
}

struct DryBuild {
  DryBuild(const Subject& subject, const BuildRequest& wanted, Console& console)
      : request(asDryRun(wanted)),
        toolbox(subject.project, request),
        variant(subject.project, subject.variant, makePlan(subject.project, subject.variant, {}),
                request, toolbox, console),
        engine(subject.project, {&variant}, request, toolbox, console),
        steps(variant.open(engine.session())),
        workspace(variant.workspace()) {}

  [[nodiscard]] const Recipe& recipeOf(const CompileStep& step) const {
    return workspace.recipes[step.unit().profile];
  }

  // Nothing if it does not preprocess.
  std::optional<Analysis> preprocess(const CompileStep& step) {
    Invocation run(workspace, step.unit(), Goal::kPreprocess);
    if (!run.run().ok()) return std::nullopt;
    return analyse(workspace, step.unit(), {}, run);
  }

  BuildRequest request;
  Toolbox toolbox;
  VariantBuild variant;
  Engine engine;
  std::vector<CompileStep>& steps;
  Workspace& workspace;
};

// Empty if the unit would be reused.
std::string reasonFor(DryBuild& from, CompileStep& before, DryBuild& to, const CompileStep& after) {
  const Recipe& old = from.recipeOf(before);
  if (auto change =
          changedRecipe({"", old.compiler, old.command, old.environment, {}}, to.recipeOf(after)))
    return *change;

  // A build that the cache remembers spares the preprocessor.
  std::optional<Analysis> first = before.recall();
  if (!first) first = from.preprocess(before);
  if (!first) return "it does not preprocess on the first side";
  const std::vector<Symbol> was = from.workspace.symbols.select(first->reads);
  if (auto change = to.engine.session().inputs.whatChanged(first->inputs, to.workspace.generated))
    return *change;
  const std::vector<Symbol> now = to.workspace.symbols.select(
      readsOf(to.workspace, to.recipeOf(after), first->inputs, first->id));
  if (meaningOf(was) == meaningOf(now)) return "";

  if (!first->text) first = from.preprocess(before);
  const std::optional<Analysis> second = to.preprocess(after);
  if (first && second && first->text && first->text == second->text &&
      first->inputs.files == second->inputs.files)
    return "";
  Strings reasons = changedSwitches(was, now);
  extend(reasons, removedSwitches(was, now));
  return join(reasons, ", ");
}

}  // namespace

std::vector<BuildReport::Compile> findImpact(const Subject& from, const Subject& to,
                                             const BuildRequest& request, Console& console) {
  DryBuild first(from, request, console);
  DryBuild second(to, request, console);
  std::map<std::string, CompileStep*> earlier;
  for (CompileStep& step : first.steps) earlier[step.unit().output] = &step;
  std::vector<BuildReport::Compile> compiles(second.steps.size());
  parallelFor(compiles.size(), second.engine.jobs(), [&](size_t i) {
    const CompileStep& step = second.steps[i];
    const auto before = earlier.find(step.unit().output);
    compiles[i] = {step.unit().source, before == earlier.end()
                                           ? "new"
                                           : reasonFor(first, *before->second, second, step)};
  });
  std::erase_if(compiles,
                [](const BuildReport::Compile& compile) { return compile.reason.empty(); });
  return compiles;
}

}  // namespace kflags
