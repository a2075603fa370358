// The plots of a sweep's HTML report.
#pragma once

#include "kflags/sweep/results.h"

namespace kflags {

// A heading, and an inline SVG for each switch that varies. Empty if there are no figures.
std::string plotsHtml(const SweepResults& results);

}  // namespace kflags
