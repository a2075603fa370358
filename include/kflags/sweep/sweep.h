// Builds the chosen rows of a space, measures them, and saves the results as they come.
#pragma once

#include "kflags/sweep/results.h"

namespace kflags {

struct SweepRequest {
  Selection selection;  // What all variants have in common.
  Choice choice;
  BuildRequest build;
  Measuring measuring;
  std::string folder;  // For the results. If empty, one under the output folder.
  std::string kernel;
  std::string device;  // For the report. If empty, those of this machine.
  bool fresh = false;  // Do not resume.
};

SweepResults sweep(const Project& project, Space& space, const SweepRequest& request,
                   Console& console);

}  // namespace kflags
