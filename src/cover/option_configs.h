// A configuration's options may define macros, or choose another compiler or architecture. One map
// has one set of options, so such configurations get maps of their own.
#pragma once

#include "kflags/cover/cover.h"

namespace kflags {

// The request once for each set of options that a configuration has beyond the selection's. There
// are none if the selection names a configuration.
std::vector<CoverRequest> requestsForOptionConfigs(const Project& project,
                                                   const CoverRequest& request);

// Whether the results have the region as one that their options do not reach, or lack its file.
bool isOutOfReach(const CoverResults& results, const std::string& name, size_t regionInFile);

// Adds the results for what was out of reach, under that configuration.
void addResultsOfConfig(CoverResults& results, CoverResults more, const std::string& config);

inline std::string configOption(const std::string& config) { return "--config=" + config; }

}  // namespace kflags
