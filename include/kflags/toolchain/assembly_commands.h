// Turns a compile into commands that write its code as text, so that two compiles can be compared.
#pragma once

#include "kflags/toolchain/compile_command.h"

namespace kflags {

// In the folder of the commands. Every file there that ends in kDeviceAssembly is device code.
inline constexpr std::string_view kHostAssembly = "host.s";
inline constexpr std::string_view kDeviceAssembly = ".ptx";

enum class Optimiser { kOff, kAsGiven };

// `args` compile one source to kHostAssembly in `folder`. The first command gives the host's code,
// and any other only device code. There are none for cl.exe.
std::vector<Command> assemblyCommands(const CompileCommand& command, Strings args,
                                      const std::string& folder, Optimiser optimiser);

}  // namespace kflags
