// The part of process.h that is the same on every system.
#include "kflags/support/process.h"

#include "kflags/support/files.h"

namespace kflags {

std::string failureMessages(const Command& command, const ProcessResult& result) {
  const std::string_view tool = fileName(command.args[0]);
  if (result.signal != 0)
    return strf("{}{} was ended by signal {}\n", result.output, tool, result.signal);
  if (result.ok()) return strf("{}{} succeeded, but wrote no output\n", result.output, tool);
  return result.output.empty() ? strf("{} exited with code {}\n", tool, result.exitCode)
                               : result.output;
}

}  // namespace kflags
