// What the drivers share in reading a compiler's answers.
#pragma once

#include "kflags/toolchain/driver.h"

namespace kflags {

// For a compiler that failed on an empty source.
Error refusal(const std::string& program, const ProcessResult& result);

// What gcc or clang prints under `-v -E`. Returns the number of its passes.
size_t readVerboseOutput(std::string_view output, CompilerFacts& facts);

// Runs a compiler that only prints the commands of a compile, and adds those to the facts. Returns
// its output.
std::string readCompilePlan(Command command, const Strings& arguments, CompilerFacts& facts);

// What gcc or clang prints under `-###` for a link. Words that name the scratch folder are left
// out.
LinkerFacts readLinkPlan(std::string_view output, const std::string& compiler,
                         const std::string& scratch);

// From a list like PATH.
Strings foldersInVariable(const std::string& name);

}  // namespace kflags
