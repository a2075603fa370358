// Finds the lines that change or freeze a switch, for a command that does not go through the cache.
#pragma once

#include "config_headers.h"

namespace kflags {

struct SourceCheck {
  std::vector<Diagnostic> errors;  // One for each such line.
  std::string fault;               // Why some source could not be checked; empty if all were.
};

// Preprocesses each source of a command that compiles, and holds it to the rules of these headers.
// Starts no process for any other command, or if the headers have no rules.
SourceCheck checkSources(const LaunchedCommand& command,
                         const std::vector<DescribedHeader>& headers);

// The same, with the rule on -U, to which the forced headers have been held before the compile.
SourceCheck checkHeadersIncludedByHand(const LaunchedCommand& command,
                                       const std::vector<DescribedHeader>& headers);

// For a command that has compiled: the check's errors, or else one for its fault, if it has one.
std::vector<Diagnostic> errorsOf(SourceCheck check);

// Removes what an earlier run of the command made, so that no build takes that for its result.
void removeOutputs(const LaunchedCommand& command);

}  // namespace kflags
