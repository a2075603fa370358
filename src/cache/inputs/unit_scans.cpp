#include "inputs/unit_scans.h"

#include "kflags/scan/symbols_read.h"

namespace kflags {

UnitScans::UnitScans(const CompileSetup& setup, const std::vector<InputFile>& files,
                     Scanner& scanner, InstalledScans& installedScans)
    : installed(installedScans.scanOf(files)),
      areCurrent(installed->joined.wasRead),
      setup_(setup) {
  for (const InputFile& file : files) {
    if (!file.isProjectFile()) continue;
    subjects.push_back(setup.placeholders.located(file.path));
    all.push_back(&scanner.scan(subjects.back(), Owner::kProject));
    areCurrent = areCurrent && all.back()->content == file.content;
  }
  extend(all, {&installed->joined, &setup.definitionScan});
  extend(subjects,
         {installed->culprit.empty() ? "an installed header" : installed->culprit, "a -D option"});
}

bool UnitScans::isInDoubt() const {
  return setup_.limits.hidesNames || std::ranges::any_of(all, [&](const FileScan* scan) {
           return setup_.isInDoubt(scan->doubt);
         });
}

SymbolIndices UnitScans::symbolsRead() const {
  const SymbolTable& symbols = setup_.switches.symbols;
  const bool readsAll = setup_.limits.showsUnusedSwitches || !areCurrent || isInDoubt();
  return readsAll ? symbols.all() : kflags::symbolsRead(all, symbols);
}

}  // namespace kflags
