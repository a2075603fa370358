// The resources of each kernel, as ptxas reports them.
#pragma once

#include "kflags/engine/build.h"

namespace kflags {

// Adds the kernels in the messages of one compile.
void readKernelFigures(std::string_view messages, const std::string& source,
                       std::vector<KernelFigures>& kernels);

}  // namespace kflags
