// What a run of the preprocessor or the compiler shows of a unit, and whether it may be cached.
#pragma once

#include "kflags/scan/hidden_reads.h"
#include "unit/unit_services.h"
#include "unit/unit_state.h"

namespace kflags {

struct Analysis {
  // For a run that has at least preprocessed the unit.
  static Analysis of(const CompilerRun& run, UnitServices& services);

  // Checks again that no input has changed since the start of the build.
  void confirm(const CompileSetup& setup, UnitServices& services);
  void ruleOutCaching(const char* reason);

  HeaderSet set;
  UnitState unit;
  IncludeGraph graph;
  Strings askedPaths;
  // The inputs are all that the compiler read, and none has changed since the start of the build.
  bool isProven = false;
  HiddenReads hidden;
  Strings listedFiles;    // As the run has listed them.
  std::string note = {};  // What in the unit's files limits its reuse, if anything does.
  // The errors for frozen run-time switches, if the run's own text could show them.
  std::optional<std::vector<Diagnostic>> frozenSwitches = {};
};

}  // namespace kflags
