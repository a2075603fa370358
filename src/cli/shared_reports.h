// The output and exit codes that several commands have in common.
#pragma once

#include "command.h"
#include "kflags/layout/layouts.h"
#include "kflags/lint/findings.h"

namespace kflags {

// kAnswerIsNo if the code did not build, and kCannotDoIt if kflags itself had an error.
int exitCodeOf(const BuildReport& report);

// Prints the findings, and returns the exit code. With --json, the findings are added to `json`,
// which may have other members already.
int reportFindings(const Context& context, const std::vector<Finding>& findings,
                   std::string_view subjectKey, JsonWriter json = jsonDocument());

// Prints the result of --layouts, and returns the exit code.
int reportLayouts(const Context& context, const LayoutReport& report);

}  // namespace kflags
