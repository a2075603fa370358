// The result of a build, for people and as JSON.
#pragma once

#include "kflags/engine/build.h"

namespace kflags {

// "stencil: compiled 2, reused 5, linked 1 in 1.4 s", or what failed.
std::string buildSummary(const BuildReport& report, double seconds);

// The artifacts, one a line.
std::string artifactList(const BuildReport& report);

// A row for each variant.
std::string variantTable(std::span<const BuildReport> reports, Color color);

// Shows the errors that stopped variants, each once.
void reportErrors(std::span<const BuildReport> reports, Console& console);

// What a dry run found, one step a line.
std::string planList(const BuildReport& report);

// Writes the members of the variant's JSON object.
void writeReport(JsonWriter& json, const BuildReport& report);

}  // namespace kflags
