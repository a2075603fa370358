// A certificate lets a build see that a variant's folder is up to date, without a look-up of any
// unit. It holds a signature of the plan, and the status of each file that the last build saw.
#pragma once

#include "planned_variant.h"

namespace kflags {

// Hashes everything but files that decides the outputs. The switches count through the generated
// files. Starts no process. Throws if an option cannot be spelt, or a compiler is missing.
Digest signatureOf(const Project& project, const Variant& variant, const Plan& plan,
                   const Toolchain& toolchain);

// Whether the last build had this signature, and no file that it saw has changed. A compiler that
// is a wrapper is probed again.
bool isCertified(const PlannedVariant& planned, const Digest& signature, Toolchain& toolchain);

// Writes a certificate that holds for as long as `files` and the generated files stay as they are.
void certify(const PlannedVariant& planned, const Digest& signature, Toolchain& toolchain,
             std::vector<WatchedFile> files);

}  // namespace kflags
