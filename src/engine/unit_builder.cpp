// Looks up and compiles a variant's units, and records each result in the variant's outputs.
#include "unit_builder.h"

namespace kflags {

UnitBuilder::UnitBuilder(const PlannedVariant& planned, const BuildRequest& request,
                         VariantSetups& setups, Precompiler& precompiler, Outputs& outputs,
                         Progress& progress)
    : planned_(planned),
      request_(request),
      setups_(setups),
      precompiler_(precompiler),
      outputs_(outputs),
      progress_(progress),
      results_(planned.plan.units.size()) {}

CompileRequest UnitBuilder::requestFor(size_t unit) {
  const Unit& planned = planned_.plan.units[unit];
  CompileRequest request = setups_.requestFor(planned);
  request.present = outputs_.contentOf(planned.output);
  request.last = outputs_.traceOf(planned.output);
  request.launcher = request_.launcherFor(request.setup.command);
  request.isDryRun = request_.dryRun;
  request.verifiesReuse = request_.verifiesReuse;
  return request;
}

void UnitBuilder::settle(size_t unit, const CompileRequest& request, const CompileResult& result) {
  const bool wasCompiled = result.state == CompileResult::State::kCompiled;
  results_[unit] = {wasCompiled ? StepResult::State::kRan : StepResult::State::kReused,
                    result.content, result.isProven, result.reason,
                    request_.measures ? result.messages : ""};
  results_[unit].usedPrecompiled = result.usedPrecompiled;
  if (!wasCompiled && result.content != request.present) progress_.replay(result.messages);
  const std::string& output = planned_.plan.units[unit].output;
  outputs_.keep(output, result.content);
  outputs_.record(output, result.trace);
}

Lookup UnitBuilder::lookUp(size_t unit) {
  const CompileRequest request = requestFor(unit);
  Lookup lookup = precompiler_.lookUp(request);
  if (lookup.result) {
    settle(unit, request, *lookup.result);
  } else {
    progress_.expect(1);
  }
  lookup.result.reset();
  return lookup;
}

void UnitBuilder::compile(size_t unit, const Lookup& lookup, const std::string& failureNote) {
  if (results_[unit].state != StepResult::State::kPending) return;
  const CompileRequest request = requestFor(unit);
  const CompileSetup& setup = request.setup;
  const std::string what = progress_.label("compile", request.source, planned_.variant);
  progress_.starting(what);
  if (setup.compiler->isLibrary() && !request.isDryRun)
    progress_.running({setup.compiler->start(Goal::kCompile)});

  const CompileResult result = precompiler_.compile(request, lookup);
  if (result.state == CompileResult::State::kFailed) {
    results_[unit] = {
        .state = StepResult::State::kFailed,
        .messages = result.errors.empty() ? result.messages : "error: " + result.errors[0].message};
    const Driver* driver = setup.command.driver;
    const std::string advice = driver != nullptr ? driver->advice(result.messages) : "";
    progress_.failed(what, result.errors.empty() ? result.messages + advice + failureNote : "");
    for (const Diagnostic& error : result.errors) progress_.report(error);
    return;
  }
  for (const Diagnostic& warning : result.errors) progress_.report(warning);
  settle(unit, request, result);
  if (result.state == CompileResult::State::kCompiled) {
    progress_.finished(what, result.reason, result.messages);
  } else if (result.tier == TierKind::kText) {
    progress_.finished(progress_.label("unchanged", request.source, planned_.variant),
                       result.trace.note, "");
  } else if (request.verifiesReuse && result.errors.empty()) {
    progress_.finished(progress_.label("verified", request.source, planned_.variant), "", "");
  } else {
    progress_.skipped();
  }
}

}  // namespace kflags
