// What `check` and `audit` report.
#pragma once

#include "kflags/project/project.h"

namespace kflags {

struct Finding {
  Diagnostic diagnostic;        // Has the code and the line.
  std::string subject;          // The switch or macro; may be empty.
  std::string file;             // From the manifest's folder, or as in the compile database.
  Strings configurations = {};  // The Visual Studio configurations that have the finding.
};

struct CheckRequest {
  Strings only = {};            // The codes to report; all if it is empty.
  Strings sources = {};         // Absolute paths, to lint in place of the manifest's sources.
  Strings includeFolders = {};  // Absolute paths, to search before the manifest's folders.
  Console* console = nullptr;   // For a note about a lint that had to be left out.
};

// Resolves every configuration, after `selection`'s own, and lints the sources. With both `only`
// and a selection, it judges just that variant, and throws if the variant is invalid.
std::vector<Finding> checkProject(const Project& project, const Selection& selection,
                                  const CheckRequest& request = {});

// Writes the finding into an open JSON object. `subjectKey` is "switch", "macro" or "name".
void writeFindingMembers(JsonWriter& json, const Finding& finding, std::string_view subjectKey);

// Writes the findings as a JSON array.
void writeFindings(JsonWriter& json, const std::vector<Finding>& findings,
                   std::string_view subjectKey);

}  // namespace kflags
