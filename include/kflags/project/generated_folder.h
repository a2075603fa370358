// Recognises generated files and their folders, with no manifest at hand.
#pragma once

#include <functional>

#include "kflags/support/diagnostics.h"

namespace kflags {

// Whether the name ends as that of a header that kflags generates for a manifest or a target.
bool isGeneratedHeader(std::string_view name);

// Whether every entry of the folder has a name that kflags gives to a generated file.
bool holdsOnlyGeneratedFiles(const std::string& folder);

// Whether a generated file may be written at `path`: nothing is there that could be lost, or what
// is there has the form that some release of kflags gives to a file of that name. Throws if the
// file cannot be read.
bool mayReplaceGeneratedFile(const std::string& path);

// The refusal to replace a file that kflags did not write. `option` chooses another folder.
Diagnostic foreignFileError(const std::string& path, std::string_view option);

// Throws that refusal unless nothing is at `path` that could be lost, or `isOwn` accepts the start
// of the file.
void refuseForeignFile(const std::string& path, std::string_view option,
                       const std::function<bool(const std::string& opening)>& isOwn);

}  // namespace kflags
