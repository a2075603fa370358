// An OpenCL source with the headers that it includes written into it, so that a program can carry
// it.
#pragma once

#include "kflags/emit/opencl_header.h"
#include "kflags/project/plan.h"
#include "kflags/project/write_generated.h"

namespace kflags {

// Conditions stay, as a run-time switch may decide them. Throws if a file cannot be read.
EmbeddedSource embedSource(const Project& project, const OpenclUnit& unit, const Variant& values);

// An error for each line that changes a switch, from the log of a compile of the source.
std::vector<Diagnostic> switchChangesIn(const EmbeddedSource& source, std::string_view log);

// Writes the header of each opencl target that the targets with these values embed, and removes
// those of others.
std::vector<GeneratedFile> generateOpenclHeaders(const Manifest& manifest, const Plan& plan,
                                                 size_t values,
                                                 const std::vector<EmbeddedSource>& sources,
                                                 const std::string& folder);

}  // namespace kflags
