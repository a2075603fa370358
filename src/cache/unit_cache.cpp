#include "kflags/cache/unit_cache.h"

#include "symbol_changes.h"
#include "unit_job.h"

namespace kflags {

Lookup UnitCache::lookUp(const CompileRequest& request) {
  return UnitJob(request, inputs_, scanner_).lookUp();
}

CompileResult UnitCache::compile(const CompileRequest& request, const Runner& runner) {
  return UnitJob(request, inputs_, scanner_).finish(claims_, runner);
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
  UnitJob from(before, earlier.inputs_, earlier.scanner_);
  UnitJob to(after, inputs_, scanner_);
  std::optional<Analysis> first = from.recall();
  if (!first) first = from.preprocess(runner);
  if (!first) return "it does not preprocess on the first side";
  if (!first->isProven && !first->note.empty()) return first->note;
  if (auto change = inputs_.whatChanged(first->inputs, setup.switches.folder)) return *change;
  const std::vector<Symbol> was = before.setup.switches.symbols.select(first->reads);
  const std::vector<Symbol> now =
      setup.switches.symbols.select(to.analyser.readsOf(first->inputs, first->id));
  if (meaningOf(was) == meaningOf(now) && !first->inputs.hasUnknownNames) return "";

  if (setup.limits.textDecides) {
    if (!first->text) first = from.preprocess(runner);
    const std::optional<Analysis> second = to.preprocess(runner);
    if (first && second && first->text && first->text == second->text &&
        first->inputs.files == second->inputs.files)
      return "";
  }
  Strings reasons = changedSwitches(was, now);
  extend(reasons, removedSwitches(was, now));
  return reasons.empty() ? InputStore::kSearchChanged : join(reasons, ", ");
}

}  // namespace kflags
