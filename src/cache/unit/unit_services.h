// What the units of one run share.
#pragma once

#include "inputs/unit_scans.h"
#include "kflags/cache/claims.h"
#include "kflags/cache/remote_cache.h"
#include "kflags/cache/unit_cache.h"
#include "tiers/directive_walks.h"

namespace kflags {

struct UnitServices {
  UnitServices(Store& cacheStore, RemoteCache* remoteCache, FileTable& fileTable,
               InputChecker& checker, Workload load)
      : store(cacheStore),
        remote(remoteCache),
        files(fileTable),
        inputs(checker),
        workload(load),
        scanner(files.folder()),
        installedScans(store, scanner, load),
        walks(store, files, inputs.search(), installedScans, load) {}

  UnitScans scansOf(const CompileSetup& setup, const Inputs& unitInputs) {
    return {setup, unitInputs.files, scanner, installedScans};
  }
  // Other machines cannot work out later what a record lacks, so it has to be complete at once.
  [[nodiscard]] bool sharesRecords() const { return remote != nullptr && remote->writes(); }
  // Must come before a compiler reads the unit; see FileTable::pin.
  void pinFoldersOf(const CompileRequest& request) {
    for (const std::string& folder : request.setup.folders.all()) files.pin(folder);
    files.pin(request.setup.switches.folder);
    files.pin(std::string(parentOf(request.source)));
  }
  Compiler::Sources sources() { return {scanner, inputs.search()}; }

  Store& store;
  RemoteCache* const remote;  // Null if there is none.
  FileTable& files;
  InputChecker& inputs;
  const Workload workload;
  Scanner scanner;
  InstalledScans installedScans;
  DirectiveWalks walks;
  Claims claims;
};

}  // namespace kflags
