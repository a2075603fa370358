// What lets a build see, with no compile looked up, that a variant's folder is up to date.
#pragma once

#include "planned_variant.h"

namespace kflags {

// Covers all that decides the outputs and is no file. The switches are in the generated files.
// It starts no process. Throws if an option cannot be spelt, or a compiler is missing.
Digest signatureOf(const Project& project, const Variant& variant, const Plan& plan,
                   const Toolchain& toolchain);

// Whether the last build had this signature, and nothing that it saw has changed. A compiler that
// is a wrapper is asked again what it does.
bool isCertified(const PlannedVariant& planned, const Digest& signature, Toolchain& toolchain);

// Lets isCertified say yes, for as long as `files` and the generated files stay as they are.
void certify(const PlannedVariant& planned, const Digest& signature, Toolchain& toolchain,
             std::vector<WatchedFile> files);

}  // namespace kflags
