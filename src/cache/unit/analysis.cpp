#include "unit/analysis.h"

#include "inputs/clock_macros.h"
#include "inputs/input_finder.h"
#include "unit/switch_check.h"

namespace kflags {
namespace {

constexpr const char* kChangedNote =
    "a file changed or could not be read during the build, so it was not cached";
constexpr const char* kClockNote =
    "it may read the date or the time, so every build preprocesses it";

// Why the unit can never be reused; empty if it can be.
std::string reasonNeverToReuse(const FoundInputs& found, const UnitScans& scans,
                               const HiddenReads& hidden) {
  for (size_t i = 0; i < scans.all.size(); ++i) {
    if (!scans.all[i]->wasRead)
      return scans.subjects[i] + " could not be read, so it was not cached";
  }
  if (hidden.unlistedFile)
    return "it may have the assembler or a pragma read a file, so it is never reused";
  if (!found.isPrecompiledUnseen) return {};
  return found.precompiledHeader +
         " may stand for headers that nothing lists, so it is never reused";
}

// What keeps kflags from knowing every name that the unit looks for; empty if nothing does.
std::string causeOfUnknownNames(const CompileSetup& setup, const FoundInputs& found,
                                const UnitScans& scans, const HiddenReads& hidden) {
  for (size_t i = 0; i < scans.all.size(); ++i) {
    const FileScan& scan = *scans.all[i];
    if (scan.asksComputedHeader || (setup.isInDoubt(scan.doubt) && scan.mayHideQuery))
      return scans.subjects[i] + " may ask for any header";
  }
  if (!found.precompiledHeader.empty())
    return "kflags does not know what " + found.precompiledHeader + " was made of";
  if (hidden.anyHeader || found.asksUnknownName) return "through a macro it may ask for any header";
  if (!found.untracedFile.empty()) return "kflags cannot tell how it came to " + found.untracedFile;
  return {};
}

std::string noteOnDoubt(const CompileSetup& setup, const UnitScans& scans) {
  for (size_t i = 0; i < scans.all.size(); ++i) {
    if (setup.isInDoubt(scans.all[i]->doubt))
      return strf("compilers may read {} in different ways, so every switch counts",
                  scans.subjects[i]);
  }
  return {};
}

}  // namespace

Analysis Analysis::of(const CompilerRun& run, UnitServices& services) {
  const CompileSetup& setup = run.request.setup;
  const Placeholders& placeholders = setup.placeholders;
  FoundInputs found = InputFinder(setup, services.files, services.inputs.search(), services.scanner,
                                  services.installedScans)
                          .find(run.request.source, run.dependencies);
  Inputs& inputs = found.inputs;
  const bool wasRead = services.inputs.complete(inputs, placeholders);
  const UnitScans scans = services.scansOf(setup, inputs);
  const SymbolIndices symbolsRead = scans.symbolsRead();
  const HiddenReads hidden(scans.all, setup.switches.symbols, symbolsRead,
                           fixedClockMacros(setup.command));

  const std::string never = run.dependencies.empty()
                                ? "what it read is not known, so it was not cached"
                                : reasonNeverToReuse(found, scans, hidden);
  const std::string unknownNames = causeOfUnknownNames(setup, found, scans, hidden);
  const bool mayAskForAnyName = setup.limits.hidesNames || !unknownNames.empty();
  inputs.needsText = mayAskForAnyName || hidden.clock;
  if (mayAskForAnyName) {
    for (const std::string& folder : inputs.searchPath.all())
      found.askedPaths.push_back(placeholders.located(folder));
    for (const InputFile& file : inputs.files)
      found.askedPaths.emplace_back(parentOf(placeholders.located(file.path)));
    sortUnique(found.askedPaths);
  }
  inputs.dependencyList = run.dependencyList;

  HeaderSet set(inputs, setup.key);
  UnitState unit(set.id, std::move(inputs), services.files, placeholders);
  unit.symbolsRead = {setup.switches.symbols.namesKey(), symbolsRead, true};
  unit.preprocessorMessages = placeholders.portableMessages(run.messages);
  // A listing shows the header itself in place of what was precompiled from it.
  const bool showsCompile = run.goal != Goal::kListDirectives || found.precompiledHeader.empty();
  if (setup.limits.textDecides && showsCompile) {
    const auto outlineOf = [&](const InputFile& file) -> const Outline& {
      return services.walks.header(placeholders.located(file.path));
    };
    unit.text = TextProof::of({run.passes(), unit.preprocessorMessages, unit.inputs.files,
                               setup.switches.symbols.select(symbolsRead), outlineOf},
                              setup, services.files);
  }
  if (run.goal != Goal::kCompile || (services.sharesRecords() && !run.passes().empty()))
    unit.pathUse = pathUseIn(run);

  Analysis analysis{std::move(set),
                    std::move(unit),
                    std::move(found.graph),
                    std::move(found.askedPaths),
                    never.empty() && !setup.limits.isForbidden,
                    hidden,
                    run.dependencies};
  analysis.note = !never.empty()          ? never
                  : !unknownNames.empty() ? unknownNames + ", so every build preprocesses it"
                  : hidden.clock          ? kClockNote
                                          : noteOnDoubt(setup, scans);
  if (setup.limits.textDecides && mayFreezeSwitch(setup, analysis.unit))
    analysis.frozenSwitches = frozenSwitchesIn(run);
  if (!wasRead || !scans.areCurrent) analysis.ruleOutCaching(kChangedNote);
  analysis.confirm(setup, services);
  if (analysis.isProven)
    analysis.unit.fingerprint = services.walks.walk(setup, analysis.unit.inputs);
  return analysis;
}

void Analysis::ruleOutCaching(const char* reason) {
  if (isProven) note = reason;
  isProven = false;
}

void Analysis::confirm(const CompileSetup& setup, UnitServices& services) {
  const auto isUnsure = [&](const std::string& path) {
    return services.files.mayHaveComeOrGone(path);
  };
  if (isProven && (std::ranges::any_of(askedPaths, isUnsure) ||
                   !services.inputs.areSettled(unit.inputs, setup.placeholders) ||
                   !services.files.areSettled(setup.describedFiles))) {
    ruleOutCaching(kChangedNote);
  }
}

}  // namespace kflags
