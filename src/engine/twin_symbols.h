// Finds the symbols that a link gets twice, with different code, from parts that differ in a
// switch. A linker or loader takes one definition for every caller, and says nothing.
//
// The objects tell which symbols are suspect. The optimiser alone can make two copies of one
// function differ, so a suspect is confirmed in the assembly of unoptimised compiles. An inline
// function or a template is then renamed on one side. Any other symbol is an error.
#pragma once

#include "kflags/cache/store.h"
#include "outputs.h"
#include "step_result.h"
#include "variant_setups.h"

namespace kflags {

struct TwinSearch {
  const Project& project;
  const Plan& plan;
  const std::vector<StepResult>& units;
  VariantSetups& setups;
  Outputs& outputs;
  Store& store;  // Remembers the objects that have passed.
  Runner runner;
};

struct TwinVerdict {
  std::vector<Diagnostic> errors;
  std::map<size_t, std::string> objects;  // By unit: the bytes to link in place of its object.
};

// For a program or shared library whose units and libraries have been made.
TwinVerdict separateTwins(const TwinSearch& search, const TargetPlan& target);

}  // namespace kflags
