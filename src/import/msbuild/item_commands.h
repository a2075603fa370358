// The command that Visual Studio would run for an item of a project. The rules for CudaCompile
// follow NVIDIA's targets for CUDA 11.8. That 9.0 to 11.4 drop the definitions of PTX, cubin and
// fatbin items is known only from public build logs and patches.
#pragma once

#include "database.h"
#include "evaluated.h"

namespace kflags {

// Each fills in the entry's chain, output and item. The entry has its file already.
void describeClCompile(const EvaluatedProject& project, const Metadata& item, BuildEntry& entry);
void describeCudaCompile(const EvaluatedProject& project, const Metadata& item, BuildEntry& entry);

// The chain stays empty if no line of the item's command runs nvcc.
void describeCustomBuild(const EvaluatedProject& project, const Metadata& item, BuildEntry& entry);

}  // namespace kflags
