// The real MSBuild, with the stand-ins in data/msbuild for the C++ and CUDA targets.
#pragma once

#include "harness.h"

namespace kflags {

inline Run runMsbuild(const Sandbox& box, const std::string& words) {
  return box.shell(strf(
      "root=$(dirname \"$(realpath \"$(command -v dotnet)\")\"); "
      "DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 "
      "DOTNET_EnableDiagnostics=0 LC_ALL=C.UTF-8 HOME={} "
      "dotnet \"$(ls \"$root\"/sdk/*/MSBuild.dll | tail -1)\" -nr:false -nologo -v:m -tl:off "
      "-p:VCTargetsPath={} {}",
      shellQuote(box.root.path()), shellQuote(KFLAGS_SOURCE_DIR "/tests/data/msbuild"), words));
}

// Requires success with no warning, and returns how many files were compiled.
inline size_t compiledBy(const Run& run) {
  INFO(run.output << run.errors);
  REQUIRE(run.ok());
  CHECK(!has(run.output, "warning"));
  return occurrences(run.output, "compiled ");
}

}  // namespace kflags
