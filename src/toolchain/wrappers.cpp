#include "wrappers.h"

#include "compiler_answers.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// Whether a script does nothing but start `program`, as Debian's nvcc does.
bool onlyStarts(std::string_view script, const std::string& program) {
  std::vector<std::string_view> lines = split(script, '\n');
  std::erase(lines, "");
  return lines.size() == 2 && lines[0] == "#!/bin/sh" &&
         lines[1] == strf("exec {} \"$@\"", shellQuote(program));
}

bool isAnySet(std::initializer_list<const char*> variables) {
  return std::ranges::any_of(
      variables, [](const char* name) { return !environmentVariable(name).value_or("").empty(); });
}

bool isCcacheLink(const std::string& program) { return fileName(realPath(program)) == "ccache"; }

// ccache runs the next program on PATH that has the link's name.
bool isCcacheLinkTo(const std::string& program, const std::string& worker) {
  if (!isCcacheLink(program) || isAnySet({"CCACHE_COMPILER", "CCACHE_PATH", "CCACHE_PREFIX"}))
    return false;
  for (const std::string& folder : foldersInVariable("PATH")) {
    const std::optional<std::string> next = findProgram(joinPath(folder, fileName(program)));
    if (next && !isCcacheLink(*next)) return isItself(*next, worker);
  }
  return false;
}

// A variable may put a further wrapper between it and the compiler.
bool isMpiWrapperOf(const std::string& program, const std::string& worker) {
  constexpr size_t kLongestScript = 1 << 16;
  const std::string text = tryReadFile(program, kLongestScript).value_or("");
  if (fileName(realPath(program)) != "opal_wrapper" &&
      !(text.starts_with("#!") && has(text, "\nMPICH_VERSION=")))
    return false;
  return std::ranges::all_of(
      std::array{"OMPI_CC", "OMPI_CXX", "MPICH_CC", "MPICH_CXX"}, [&](const char* variable) {
        const std::string name = environmentVariable(variable).value_or("");
        return name.empty() || isItself(findProgram(name).value_or(""), worker);
      });
}

}  // namespace

bool isItself(const std::string& program, const std::string& worker) {
  constexpr size_t kLongestScript = 4096;
  const std::optional<std::string> start = tryReadFile(program, kLongestScript);
  if (worker.empty() || !start) return false;
  if (!start->starts_with("#!")) return realPath(program) == realPath(worker);
  return start->size() < kLongestScript && onlyStarts(*start, realPath(worker));
}

bool goesByOptionsAlone(const std::string& program, const std::string& worker) {
  return isItself(program, worker) || isCcacheLinkTo(program, worker) ||
         isMpiWrapperOf(program, worker);
}

}  // namespace kflags
