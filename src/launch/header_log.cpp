#include "header_log.h"

#include "kflags/scan/depfile.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"
#include "kflags/toolchain/dependency_request.h"
#include "kflags/toolchain/foreign_command.h"

namespace kflags {
namespace {

constexpr const char* kGccList = "headers.d";      // A rule for each source.
constexpr const char* kClangList = "headers.txt";  // A path on each line.

// A file may hold several rules, and parseDepfile reads one.
void addRules(Strings& files, const std::string& path) {
  const std::string text = replaceAll(tryReadFile(path).value_or(""), "\\\n", " ");
  for (std::string_view rest = text; !rest.empty();) extend(files, parseDepfile(takeLine(rest)));
}

}  // namespace

Strings headerLogVariables(const LaunchedCommand& command, const std::string& folder) {
  if (!command.launcher.empty() || isCompilerCache(realPath(command.compilerPath))) return {};
  Strings variables;
  if (!environmentVariable("SUNPRO_DEPENDENCIES"))
    variables.push_back("SUNPRO_DEPENDENCIES=" + joinPath(folder, kGccList));
  if (!environmentVariable("CC_PRINT_HEADERS"))
    extend(variables,
           {"CC_PRINT_HEADERS=1", "CC_PRINT_HEADERS_FILE=" + joinPath(folder, kClangList)});
  return variables;
}

Strings loggedHeaders(const LaunchedCommand& command, const std::vector<LaunchedSource>& sources,
                      const std::string& folder) {
  Strings files;
  const std::string lines = tryReadFile(joinPath(folder, kClangList)).value_or("");
  for (std::string_view rest = lines; !rest.empty();) files.emplace_back(takeLine(rest));
  addRules(files, joinPath(folder, kGccList));

  // GCC writes only one list, and the one that the user asks for has priority.
  for (const char* variable : {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"}) {
    if (const std::optional<std::string> value = environmentVariable(variable))
      addRules(files, value->substr(0, value->find(' ')));
  }
  const Strings outputs = valuesOf(command.parsed.arguments, Role::kOutput);
  for (const LaunchedSource& source : sources) {
    const std::string output = outputs.empty() ? joined(stemOf(source.path), ".o") : outputs[0];
    const std::string path = DependencyRequest(command.parsed, source.path, output, ".o").path();
    if (statusOf(path).isFile()) addRules(files, path);
  }
  return files;
}

}  // namespace kflags
