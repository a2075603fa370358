// The part of process.h that is the same on every system.
#include "kflags/support/process.h"

#include <map>
#include <mutex>

#include "kflags/support/compiler_links.h"
#include "kflags/support/files.h"
#include "program_search.h"

namespace kflags {
namespace {

// Planning a build asks for the same compiler a dozen times. A miss is not remembered.
std::optional<std::string> programOnPath(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, std::optional<std::string>> found;
  const std::lock_guard lock(mutex);
  std::optional<std::string>& path = found[{environmentVariable("PATH").value_or(""), name}];
  if (!path) path = programBehindLink(name);
  return path;
}

}  // namespace

std::optional<std::string> findProgram(const std::string& name) {
  if (fileName(name) == name) return programOnPath(name);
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
