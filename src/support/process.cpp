// The part of process.h that is the same on every system.
#include "kflags/support/process.h"

#include "kflags/support/compiler_links.h"
#include "kflags/support/files.h"
#include "program_search.h"

namespace kflags {

std::optional<std::string> findProgram(const std::string& name) {
  if (fileName(name) == name) return programBehindLink(name);
  const std::optional<std::string> path = programAt(name);
  return path && isCompilerLink(*path) ? programBehindLink(*path) : path;
}

std::string failureMessages(const Command& command, const ProcessResult& result) {
  const std::string_view tool = fileName(command.args[0]);
  if (result.signal != 0)
    return strf("{}{} was ended by signal {}\n", result.output, tool, result.signal);
  if (result.ok()) return strf("{}{} succeeded, but wrote no output\n", result.output, tool);
  return result.output.empty() ? strf("{} exited with code {}\n", tool, result.exitCode)
                               : result.output;
}

}  // namespace kflags
