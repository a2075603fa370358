// Sums up the results of a variant's steps.
#include "kernel_figures.h"
#include "variant_build.h"

namespace kflags {
namespace {

std::string firstErrorIn(std::string_view messages) {
  constexpr size_t kLongest = 200;
  for (const std::string_view line : split(messages, '\n')) {
    if (!has(line, "error") && !has(line, "fatal")) continue;
    size_t end = std::min(line.size(), kLongest);
    while (end < line.size() && continuesCharacter(line[end])) --end;
    return oneLine(trim(line.substr(0, end)));
  }
  return {};
}

}  // namespace

BuildReport reportOf(const PlannedVariant& planned, const std::vector<StepResult>& units,
                     const std::vector<StepResult>& openclUnits,
                     const std::vector<StepResult>& targets) {
  using State = StepResult::State;
  BuildReport report;
  report.name = planned.variant.name;
  report.folder = planned.folder;
  report.ok = std::ranges::all_of(targets, &StepResult::isMade);
  const auto addFailure = [&](const std::string& name, const StepResult& result) {
    report.failed.push_back(name);
    report.failureMessages.push_back(result.messages);
  };
  const auto addUnit = [&](const std::string& source, const StepResult& result) {
    report.ok = report.ok && result.isMade();
    if (result.state == State::kReused) report.reused.push_back(source);
    if (result.state == State::kRan) report.compiled.push_back({source, result.reason});
    if (result.usedPrecompiled) report.precompiled.push_back(source);
    if (result.state == State::kFailed) addFailure(source, result);
    if (result.state != State::kFailed) readKernelFigures(result.messages, source, report.kernels);
    if (result.state == State::kFailed && report.firstError.empty())
      report.firstError = firstErrorIn(result.messages);
  };
  for (size_t i = 0; i < units.size(); ++i) addUnit(planned.plan.units[i].source, units[i]);
  for (size_t i = 0; i < openclUnits.size(); ++i)
    addUnit(planned.embedded[i].source, openclUnits[i]);
  for (size_t i = 0; i < targets.size(); ++i) {
    const TargetPlan& target = planned.plan.targets[i];
    const std::string& name = target.name;
    if (targets[i].state == State::kRan) report.linked.push_back(name);
    if (targets[i].state == State::kFailed) addFailure(name, targets[i]);
    if (!targets[i].isMade()) continue;
    Strings& paths = report.artifacts.emplace_back(name, Strings()).second;
    for (const std::string& artifact : target.artifacts)
      paths.push_back(joinPath(planned.folder, artifact));
  }
  return report;
}

}  // namespace kflags
