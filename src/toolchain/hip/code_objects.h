// Reads what AMD's code objects say of their kernels.
#pragma once

#include <string>

namespace kflags {

// The kernel figures of each code object that lies anywhere in `bytes`, in the format of `ptxas
// -v`.
std::string codeObjectFigures(std::string_view bytes);

}  // namespace kflags
