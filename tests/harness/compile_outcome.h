// Everything that a build system can see of one compile, so that two compiles can be compared.
#pragma once

#include "harness.h"

namespace kflags {

struct CompileOutcome {
  int exitCode = 0;
  std::string output;
  std::string errors;
  std::optional<std::string> object;  // Nothing if there is no such file after the compile.
  std::optional<std::string> depfile;
  // What the launcher did: "names", "directives", "text", "compiled", "unchanged" or "failed".
  std::string tier = {};
};

// Runs a compile that writes `stem`.o, and perhaps `stem`.d, in the command's folder. Both files
// exist beforehand, as after an earlier build. The line of KFLAGS_EXPLAIN goes into `tier`.
CompileOutcome observeCompile(Command command, const std::string& stem);

// Says how a compile through kflags differs from the plain compile. Empty if they are the same.
std::string differenceOf(const CompileOutcome& ours, const CompileOutcome& plain);

}  // namespace kflags
