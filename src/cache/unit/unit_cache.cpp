#include "kflags/cache/unit_cache.h"

#include "precompiled/precompiled_lines.h"
#include "unit/reuse_check.h"
#include "unit/unit_job.h"

namespace kflags {
namespace {

// The copy of a git revision reaches some files through symbolic links that the checkout does not
// have. So the set's record of links and real paths is replaced by this checkout's. Its files and
// the results of its header searches are still compared.
void adoptLinks(HeaderSet& set, UnitServices& services, const Placeholders& placeholders) {
  std::optional<Inputs> inputs = set.inputs();
  if (!inputs) return;
  Inputs here = *inputs;
  if (!services.inputs.complete(here, placeholders)) return;
  inputs->matchDetails = here.matchDetails;
  if (!inputs->realFolder.empty()) inputs->realFolder = services.files.folder();
  HeaderSet adopted(std::move(*inputs), set.setupKey);
  adopted.records = std::move(set.records);
  set = std::move(adopted);
}

}  // namespace

UnitCache::UnitCache(Store& store, RemoteCache* remote, FileTable& files, InputChecker& inputs,
                     Workload workload)
    : services_(std::make_unique<UnitServices>(store, remote, files, inputs, workload)) {}

UnitCache::~UnitCache() = default;

Lookup UnitCache::lookUp(const CompileRequest& request) {
  CompileRequest asked = request;
  asked.isDryRun = request.isDryRun || request.verifiesReuse;
  Lookup lookup = UnitJob(asked, *services_).lookUp();
  if (request.verifiesReuse) lookup.result.reset();
  return lookup;
}

Precompilation UnitCache::precompile(const CompileRequest& request, const Digest& opening,
                                     size_t leastCode, const Runner& runner) {
  try {
    for (const Opening& one : openingsOf(request, *services_)) {
      if (one.key == opening)
        return PrecompiledLines::make(request, one, leastCode, *services_, runner);
    }
    return {.obstacle = "they have changed during the build"};
  } catch (const Error& failure) {
    return {.obstacle = failure.what()};
  }
}

CompileResult UnitCache::compile(const CompileRequest& request, const Runner& runner,
                                 const std::function<void()>& onMiss) {
  CompileResult result = UnitJob(request, *services_).compile(runner, onMiss);
  if (!request.verifiesReuse || result.state != CompileResult::State::kReused) return result;
  // Its text has just been compared, but a new compile could have a later time.
  if (result.readsClock) return result;
  if (std::optional<Diagnostic> finding = checkReuse(request, services_->sources(), runner)) {
    if (finding->severity == Severity::kError) result.state = CompileResult::State::kFailed;
    result.errors.push_back(std::move(*finding));
  }
  return result;
}

std::optional<std::string> UnitCache::figuresOf(const CompileRequest& request) {
  CompileRequest asked = request;
  asked.isDryRun = true;
  std::optional<CompileResult> result = UnitJob(asked, *services_).lookUp().result;
  if (!result || !request.setup.command.keepsFigures()) return std::nullopt;
  return std::move(result->output.figures);
}

std::string UnitCache::impact(UnitCache& earlier, const CompileRequest& before,
                              const CompileRequest& after, const Runner& runner) {
  // The two sides may be checkouts of one project.
  const std::optional<std::string> change =
      after.setup.description.changeFrom(before.setup.description, CompileSetup::kFolderSubject);
  if (change && after.setup.unitKey != before.setup.unitKey)
    return after.setup.placeholders.located(*change);
  if (after.setup.limits.isForbidden) return after.setup.limits.note;
  CompileRequest asked = after;
  asked.isDryRun = true;
  UnitJob first(before, *earlier.services_);
  UnitJob::Outcome outcome = first.imagineCompile(runner);
  // The question is what the change would compile in one checkout.
  for (HeaderSet& set : outcome.index.sets) {
    if (earlier.services_->files.folder() != services_->files.folder())
      adoptLinks(set, *services_, after.setup.placeholders);
    if (!change) set.setupKey = after.setup.key;
    for (CompileRecord& record : set.records)
      record.checkout.checkoutId = after.setup.checkout.id();
  }
  const std::string reason = UnitJob(asked, *services_).reasonAfter(std::move(outcome), runner);
  return change && !reason.empty() ? after.setup.placeholders.located(*change) : reason;
}

}  // namespace kflags
