// What `check` and `audit` report.
#pragma once

#include "kflags/project/project.h"

namespace kflags {

struct Finding {
  Diagnostic diagnostic;  // Has the code and the line.
  std::string subject;    // The switch or macro; may be empty.
  std::string file;       // From the manifest's folder, or as in the compile database.
};

// Resolves every configuration, after `selection`'s own, and lints the sources.
std::vector<Finding> checkProject(const Project& project, const Selection& selection);

// As a list. `subjectKey` is "switch" or "macro".
void writeFindings(JsonWriter& json, const std::vector<Finding>& findings,
                   std::string_view subjectKey);

}  // namespace kflags
