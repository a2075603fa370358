// The caches of one run over one folder's files. The run starts when this is made.
#pragma once

#include "kflags/cache/link_cache.h"
#include "kflags/cache/unit_cache.h"

namespace kflags {

struct Cache {
  Cache(std::string folder, Store& store, int64_t start = tickAfter(exactClock()))
      : files(std::move(folder), store, start),
        inputs(store, files),
        units(inputs),
        links(inputs) {}

  FileTable files;
  InputStore inputs;
  UnitCache units;
  LinkCache links;
};

}  // namespace kflags
