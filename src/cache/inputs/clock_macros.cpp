#include "inputs/clock_macros.h"

#include "kflags/scan/hidden_reads.h"

namespace kflags {

Strings fixedClockMacros(const CompileCommand& command) {
  const CompilerFacts& facts = command.facts;
  const bool hasEpoch = std::ranges::any_of(command.environment, [](const std::string& variable) {
    return variable.starts_with("SOURCE_DATE_EPOCH=") && !variable.ends_with('=');
  });
  // A wrapper could take the variable out of the compiler's environment.
  const bool getsEpoch = hasEpoch && !command.mayTreatSourcesDifferently();
  Strings fixed;
  if (getsEpoch && (facts.gccVersion >= 7 || facts.clangVersion >= 16))
    fixed = {"__DATE__", "__TIME__"};
  // GCC still gives the time of the file here.
  if (getsEpoch && facts.clangVersion >= 16) fixed.emplace_back("__TIMESTAMP__");

  // A compiler lists one of these among its macros only once a -D has replaced the built-in one,
  // which no directive can bring back. cl.exe ignores such a -D, and lists nothing.
  for (const char* name : kClockMacros) {
    if (has(facts.predefined, strf("#define {} ", name))) fixed.emplace_back(name);
  }
  return fixed;
}

}  // namespace kflags
