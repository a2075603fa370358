#include "unit/switch_check.h"

#include <set>

#include "kflags/scan/frozen_reads.h"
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

bool mayFreezeSwitch(const CompileSetup& setup, const UnitState& unit) {
  const SymbolTable& table = setup.switches.symbols;
  if (table.runTime.all.empty() || !setup.compiler->needsSwitchCheck()) return false;
  if (!unit.symbolsRead) return true;
  // A launcher may know run-time switches from a header that the table's symbols do not cover.
  std::unordered_map<std::string_view, bool> isRead;
  for (const Symbol& symbol : table.symbols()) isRead[symbol.name] = false;
  for (const uint32_t index : unit.symbolsRead->symbols) isRead[table.symbols()[index].name] = true;
  const auto mayRead = [&](const std::string& name) {
    return !name.empty() && (!isRead.contains(name) || isRead[name]);
  };
  return std::ranges::any_of(table.runTime.all, [&](const RunTimeSwitch& one) {
    return mayRead(one.macro) || mayRead(one.kflagName) || mayRead(one.constant);
  });
}

std::optional<std::vector<Diagnostic>> frozenSwitchesIn(const CompilerRun& run) {
  const CompileSetup& setup = run.request.setup;
  const Strings passes = run.passes();
  if (passes.empty()) return std::nullopt;
  std::vector<Diagnostic> errors;
  std::set<std::tuple<std::string, int, std::string>> seen;
  for (const std::string& pass : passes) {
    for (Diagnostic& error :
         findFrozenSwitches(readFile(pass), setup.generatedPaths(), setup.command.folder,
                            setup.switches.symbols.runTime)) {
      if (seen.emplace(error.file, error.line, error.message).second)
        errors.push_back(std::move(error));
    }
  }
  return errors;
}

}  // namespace kflags
