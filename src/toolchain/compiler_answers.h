// What the drivers share in reading a compiler's answers.
#pragma once

#include "kflags/toolchain/driver.h"

namespace kflags {

// For a compiler that failed on an empty source.
Error refusal(const std::string& program, const ProcessResult& result);

// What gcc or clang printed when `command` ran with `-v -E`. Returns the number of its passes.
size_t readVerboseOutput(std::string_view output, const Command& command, CompilerFacts& facts);

// Runs `question`, which is `command` with what makes gcc or clang print -v and -dM for an empty
// source. Throws if the compiler refuses it.
CompilerFacts probeWithListing(const Command& command, Command question);

// The rest of each line that starts with `label`.
Strings linesAfter(std::string_view output, std::string_view label);

// In a response file of GCC and binutils, a backslash escapes any character, also in quotes.
Strings splitGnuResponseFile(std::string_view text);

// What gcc or clang prints under `-###` for a link. Words that name the scratch folder are left
// out.
LinkerFacts readLinkPlan(std::string_view output, const std::string& compiler,
                         const std::string& scratch);

// Where a search for the program looks, up to the path where it finds one.
Strings pathsTriedFor(const std::string& program);

// From a list like PATH.
Strings foldersInVariable(const std::string& name);
// From a list like CPATH, where an empty element is the current folder.
Strings includeFoldersInVariable(const std::string& name);

}  // namespace kflags
