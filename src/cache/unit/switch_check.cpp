#include "unit/switch_check.h"

#include "kflags/scan/switch_changes.h"

namespace kflags {

bool mayChangeSwitch(const CompileSetup& setup, const UnitState& unit, UnitServices& services) {
  if (!setup.compiler->needsSwitchCheck()) return false;
  if (unit.fingerprint && unit.wasWalked() && unit.fingerprint->mayChangeSwitch) return true;
  const UnitScans scans = services.scansOf(setup, unit.inputs);
  return scans.isInDoubt() || std::ranges::any_of(scans.all, [&](const FileScan* scan) {
           // A walk follows only the project's files.
           return (!unit.wasWalked() || scan->owner == Owner::kInstalled) &&
                  mayChangeSwitch(*scan, setup.switches.symbols);
         });
}

std::vector<Diagnostic> switchChangesIn(const CompilerRun& listing) {
  const CompileSetup& setup = listing.request.setup;
  const ChangeSearch search{setup.switches.symbols, setup.generatedPaths(), setup.command.folder,
                            [&](const std::string& file) { return setup.folders.ownerOf(file); }};
  std::vector<Diagnostic> errors;
  for (const std::string& pass : listing.passes()) {
    const std::string text = readFile(pass);
    // The config header always has a #define, so none means that nothing was listed. cl.exe lists
    // them by an option that its manual does not promise.
    if (!has(text, "#define ")) {
      throw Error(
          "the compiler does not list directives, so kflags cannot tell whether a source changes a "
          "switch",
          R"(remove the source's #define or #undef, or give the switch "source_may_change": true)");
    }
    extend(errors, findSwitchChanges(text, search));
  }
  return errors;
}

}  // namespace kflags
