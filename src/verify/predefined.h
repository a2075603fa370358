// Warns when host and CUDA sources are compiled with different predefined macros.
#pragma once

#include "kflags/project/project.h"

namespace kflags {

// A warning for each predefined macro that can change a type's layout, and that differs between
// the variant's .cpp files and the host code of its .cu files.
std::vector<Diagnostic> predefinedDifferences(const Project& project, const Variant& variant,
                                              const std::optional<std::string>& nvcc);

}  // namespace kflags
