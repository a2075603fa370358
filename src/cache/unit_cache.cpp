#include "kflags/cache/unit_cache.h"

#include "reuse_check.h"
#include "symbol_changes.h"
#include "unit_job.h"

namespace kflags {

Lookup UnitCache::lookUp(const CompileRequest& request) {
  CompileRequest asked = request;
  asked.isDryRun = request.isDryRun || request.verifiesReuse;
  Lookup lookup = UnitJob(asked, *this).lookUp();
  if (request.verifiesReuse) lookup.result.reset();
  return lookup;
}

CompileResult UnitCache::compile(const CompileRequest& request, const Runner& runner) {
  using State = CompileResult::State;
  CompileResult result = UnitJob(request, *this).finish(runner);
  if (!request.verifiesReuse || result.state == State::kCompiled || result.state == State::kFailed)
    return result;
  if (std::optional<Diagnostic> finding = checkReuse(request, scanner_, inputs_.files(), runner)) {
    if (finding->severity == Severity::kError) result.state = State::kFailed;
    result.errors.push_back(std::move(*finding));
  }
  return result;
}

std::optional<std::string> UnitCache::figuresOf(CompileRequest request) {
  request.isDryRun = true;
  const std::optional<CompileResult> result = UnitJob(request, *this).lookUp().result;
  return result ? inputs_.store().get(figuresKey(result->content)) : std::nullopt;
}

std::string UnitCache::impact(UnitCache& earlier, const CompileRequest& before,
                              const CompileRequest& after, const Runner& runner) {
  const CompileSetup& setup = after.setup;
  // The two sides may be checkouts of one project.
  if (auto change =
          setup.description.changeFrom(before.setup.description, CompileSetup::kFolderSubject))
    return *change;
  if (setup.limits.isForbidden) return setup.limits.note;

  // A compile that the store remembers spares the preprocessor.
  UnitJob from(before, earlier);
  UnitJob to(after, *this);
  const auto known = from.recall();
  std::optional<Analysis> first = known ? known->first : from.preprocess(runner);
  if (!first) return "it does not preprocess on the first side";
  if (!first->isProven && !first->note.empty()) return first->note;
  const std::string messages = known ? known->second.messages : "";
  if (known && known->second.text != Digest()) first->text = known->second.text;

  // The names.
  Inputs inputs = first->inputs;
  const std::optional<std::string> edit = inputs_.whatChanged(inputs, setup.switches.folder);
  if (edit && !to.analyser.refresh(inputs)) return *edit;
  Strings reasons;
  if (!edit) {
    const std::vector<Symbol> was = before.setup.switches.symbols.select(first->reads);
    const std::vector<Symbol> now =
        setup.switches.symbols.select(to.analyser.readsOf(inputs, first->id));
    if (meaningOf(was) == meaningOf(now) && !inputs.hasUnknownNames) return "";
    reasons = changedSwitches(was, now);
    extend(reasons, removedSwitches(was, now));
  }
  std::string reason =
      edit.value_or(reasons.empty() ? InputStore::kSearchChanged : join(reasons, ", "));

  // The directives.
  const std::optional<Fingerprint> was =
      known ? from.analyser.walk(first->inputs) : first->fingerprint;
  const std::optional<Fingerprint> now = to.analyser.walk(inputs);
  const bool wereWalked = was && now && was->obstacle.empty() && now->obstacle.empty();
  if (wereWalked && was->whole == now->whole &&
      from.analyser.appearance(first->inputs, messages) ==
          to.analyser.appearance(inputs, messages)) {
    return "";
  }

  // The text, if a compile of the first side leaves that. Without one, it takes a second run.
  const bool leavesText = setup.command.compilesItsText() || inputs.hasUnknownNames;
  const bool surelyDiffers =
      (now && now->readsOtherFiles) || (wereWalked && was->sureCode != now->sureCode);
  if (!setup.limits.textDecides || (!leavesText && !known) ||
      (surelyDiffers && !(leavesText && known)) ||
      (edit && !(setup.textOutlastsEdits() && messages.empty()))) {
    return reason;
  }
  if (!first->text && inputs.hasUnknownNames) first = from.preprocess(runner);
  const std::optional<Analysis> second =
      first && first->text ? to.preprocess(runner) : std::nullopt;
  return first && second && first->text == second->text && inputs.files == second->inputs.files
             ? ""
             : reason;
}

}  // namespace kflags
