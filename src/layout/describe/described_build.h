// Gets the layouts of all units of a build, through the cache and within the machine's memory.
#pragma once

#include <deque>

#include "describe/layout_compiler.h"
#include "kflags/cache/cache.h"
#include "kflags/cache/probe_cache.h"
#include "kflags/engine/memory_keeper.h"
#include "layout_unit.h"

namespace kflags {

class DescribedBuild {
 public:
  struct Unit : LayoutUnit {
    size_t setup = 0;         // Equal for units with the same compiler, options and folder.
    Digest content = {};      // Hash of its layouts.
    Digest snapshot = {};     // Names the files that it was compiled from.
    UnitLayouts passes = {};  // Empty if it has a gap, or before load().
  };

  DescribedBuild(std::vector<LayoutUnit> planned, Store& store, const BuildRequest& request,
                 Console& console);
  ~DescribedBuild();

  // Compiles what the cache lacks. A unit that fails gets a gap. `known` has a `content` for each
  // unit, or is empty; such layouts are not read until load() is called.
  void update(const std::vector<Digest>& known);
  void load();
  void save();  // Keeps what the caches have learnt.

  // Runs each job on one of the build's threads.
  void inParallel(size_t count, const std::function<void(size_t)>& job) const;

  // A further run of a unit's compiler, outside the cache. `use` is called while its files exist.
  struct ExtraRun {
    std::string_view purpose;  // For the progress line.
    Goal goal = Goal::kCompile;
    Optimisation optimisation = Optimisation::kOff;
    std::string appended = {};  // Code to compile after the last line of the source.
    Strings dropped = {};       // Words of its command to leave out.
  };
  void runExtra(size_t unit, const ExtraRun& how,
                const std::function<void(const CompilerRun&, const DescribingCompiler&)>& use);

  [[nodiscard]] const CompileSetup& setupOf(size_t unit) const;
  [[nodiscard]] Store& store() const { return store_; }

  std::vector<Unit> units;
  std::atomic<size_t> compiledUnits = 0;

 private:
  struct Setup;

  void findSetup(Unit& unit);
  void makeSetup(Setup& setup, const Unit& unit, const Strings& words);
  Cache& cacheFor(const std::string& folder);
  [[nodiscard]] CompileRequest requestFor(const Unit& unit) const;
  void bringUpToDate(const std::vector<size_t>& chosen);
  void compile(Unit& unit);

  Store& store_;
  ProbeCache probes_;
  const BuildRequest& request_;
  Console& console_;
  Progress progress_;
  MemoryKeeper memory_;
  std::mutex mutex_;
  std::map<std::string, Cache> caches_;  // By the folder in which compilers run.
  std::map<std::string, size_t> setupIndices_;
  std::vector<std::unique_ptr<Setup>> setups_;  // Has a place for each unit, so it never moves.
};

}  // namespace kflags
