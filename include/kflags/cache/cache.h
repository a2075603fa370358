// The caches of one run over one folder's files.
#pragma once

#include "kflags/cache/link_cache.h"
#include "kflags/cache/unit_cache.h"

namespace kflags {

struct Cache {
  // For a build of any number of units. The run starts when the constructor returns.
  Cache(const std::string& folder, Store& cacheStore, RemoteCache* remote = nullptr)
      : Cache(folder, cacheStore, remote, "") {
    files.startClock();
  }

  // For a process that has only this source. A hit does not have to wait for the files' clock, so
  // call startClock() before any compile.
  Cache(const std::string& folder, Store& cacheStore, RemoteCache* remote,
        const std::string& onlySource)
      : store(cacheStore),
        notebook(store, encode(folder, onlySource)),
        files(folder, store, notebook),
        inputs(files, onlySource.empty() ? nullptr : &notebook),
        units(store, remote, files, inputs,
              onlySource.empty() ? Workload::kManyUnits : Workload::kOneUnit),
        links(store, remote, files, inputs) {}

  void startClock() {
    files.startClock();
    inputs.search().forget();
  }

  // Keeps what this run has learnt about the machine's files.
  void save() {
    files.save();
    notebook.save();
  }

  Store& store;
  Notebook notebook;
  FileTable files;
  InputChecker inputs;
  UnitCache units;
  LinkCache links;
};

}  // namespace kflags
