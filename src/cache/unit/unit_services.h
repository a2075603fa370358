// What the units of one run share.
#pragma once

#include "inputs/unit_scans.h"
#include "kflags/cache/claims.h"
#include "kflags/cache/unit_cache.h"
#include "tiers/directive_walks.h"

namespace kflags {

struct UnitServices {
  UnitServices(Store& cacheStore, FileTable& fileTable, InputChecker& checker, Workload load)
      : store(cacheStore),
        files(fileTable),
        inputs(checker),
        workload(load),
        scanner(files.folder()),
        installedScans(store, scanner, load),
        walks(store, files, inputs.search(), installedScans, load) {}

  UnitScans scansOf(const CompileSetup& setup, const Inputs& unitInputs) {
    return {setup, unitInputs.files, scanner, installedScans};
  }
  Compiler::Sources sources() { return {scanner, inputs.search()}; }

  Store& store;
  FileTable& files;
  InputChecker& inputs;
  const Workload workload;
  Scanner scanner;
  InstalledScans installedScans;
  DirectiveWalks walks;
  Claims claims;
};

}  // namespace kflags
