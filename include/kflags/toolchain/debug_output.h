// How to make GCC, clang, nvcc and hipcc describe a unit's types as DWARF, in each of their passes,
// and where they leave the results. Nothing here reads DWARF.
#pragma once

#include <map>

#include "kflags/toolchain/compile_command.h"

namespace kflags {

inline constexpr const char* kHeaderBeforePrecompiled = "stdarg.h";

// The options of a compile without its source and outputs, and without those that would write
// further files, hide or move debug information, or turn a warning into an error. It adds -g, and
// forces kHeaderBeforePrecompiled if the compiler can find that.
Strings optionsForDescribing(const ParsedCommand& command, Language language);

// Whether the command makes only device code, such as PTX.
bool makesOnlyDeviceCode(const ParsedCommand& command);

// Without optimisation a compile is quicker, and emits every inline function that the unit uses.
enum class Optimisation { kOff, kAsBuilt };

// The macros that a source could tell the two apart by.
inline constexpr std::array<std::string_view, 3> kOptimisationMacros = {
    "__OPTIMIZE__", "__OPTIMIZE_SIZE__", "__NO_INLINE__"};

// `start` is the compiler of `command` with options from optionsForDescribing. Adds what makes
// every pass describe its types, and keep its preprocessed text and its object. nvcc keeps them in
// a job's scratch folder if the job keeps its text, and the others beside the output.
Strings describingCommand(const CompileCommand& command, const Strings& start,
                          Optimisation optimisation);

// The paths of what one pass has left behind.
struct KeptPass {
  std::string architecture;  // Such as "sm_80" or "gfx90a". Empty for the host pass.
  std::string text;
  std::string object;  // Or from nvcc's device pass, PTX.
};

// The host pass, whose object is `output`, and then each device pass. Throws if a file is missing.
std::vector<KeptPass> keptPasses(const CompileCommand& command, const std::string& scratch,
                                 const std::string& output);

// The device's symbols of the kernels and variables that nvcc's host pass registers. A kernel has
// the name of the host function that launches it, which is unrelated to its own if it takes a
// lambda.
std::map<std::string, std::string> nvccRegisteredSymbols(const std::string& scratch);

}  // namespace kflags
