// Gives the cache a variant's switches, and the command of each of its profiles.
#pragma once

#include <deque>

#include "kflags/cache/unit_cache.h"
#include "planned_variant.h"

namespace kflags {

// Makes each setup when it is first asked for. Safe on any thread.
class VariantSetups {
 public:
  VariantSetups(const PlannedVariant& planned, Toolchain& toolchain, FileTable& files)
      : planned_(planned),
        toolchain_(toolchain),
        files_(files),
        slots_(planned.plan.profiles.size()) {}

  // Throws if the compiler is missing, or refuses the options.
  const CompileSetup& of(size_t profile);

  // A new setup, for a profile that need not be the plan's.
  std::unique_ptr<CompileSetup> make(const Profile& settings);

  // The request says nothing of an object that may already be in place.
  CompileRequest requestFor(const Unit& unit);

 private:
  struct Slot {
    std::mutex mutex;
    std::unique_ptr<CompileSetup> setup;
  };

  const SwitchSet& switchesFor(size_t values, Backend backend);

  const PlannedVariant& planned_;
  Toolchain& toolchain_;
  FileTable& files_;
  std::deque<Slot> slots_;
  std::mutex mutex_;
  std::map<std::pair<size_t, Backend>, SwitchSet> switchSets_;
};

}  // namespace kflags
