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
void addRules(Strings& files, std::string_view rules) {
  const std::string text = replaceAll(rules, "\\\n", " ");
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view rule = takeLine(rest);
    // The user names these targets, and compilers do not escape a colon in them.
    if (const size_t colon = rule.find(": "); colon != std::string_view::npos)
      extend(files, parseDepfile(rule.substr(colon)));
  }
}

// The variables would change what the compiler does with such options.
bool hasDependencyOption(const LaunchedCommand& command) {
  return !hasMsvcHost(command.backend) &&
         std::ranges::any_of(command.parsed.arguments,
                             [](const Argument& one) { return one.role() == Role::kDependencies; });
}

// The dependency file that the command has written. Nothing where its name is in doubt, where
// sources may have overwritten each other's, or where it is no file.
std::optional<std::string> ownRules(const LaunchedCommand& command,
                                    const std::vector<LaunchedSource>& sources) {
  const Strings outputs = valuesOf(command.parsed.arguments, Role::kOutput);
  if (sources.size() != 1 || (outputs.empty() && !contains(command.parsed.words, "-c")))
    return std::nullopt;
  const std::string output = outputs.empty() ? joined(stemOf(sources[0].path), ".o") : outputs[0];
  const std::string path = DependencyRequest(command.parsed, sources[0].path, output, ".o").path();
  return statusOf(path).isFile() ? tryReadFile(path) : std::nullopt;
}

std::string rulesByPreprocessor(const LaunchedCommand& command,
                                const std::vector<LaunchedSource>& sources) {
  std::string rules;
  for (const LaunchedSource& source : sources) {
    Command process = withStreamsApart({preprocessorCommand(command)});
    process.args.emplace_back("-M");
    extend(process.args, source.words);
    process.input = command.inputCopy;
    rules += runProcess(process).output;
  }
  return rules;
}

}  // namespace

Strings headerLogVariables(const LaunchedCommand& command, const std::string& folder) {
  if (!command.launcher.empty() || isCompilerCache(realPath(command.compilerPath)) ||
      hasDependencyOption(command))
    return {};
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
  if (hasDependencyOption(command)) {
    const std::optional<std::string> rules = ownRules(command, sources);
    addRules(files, rules ? *rules : rulesByPreprocessor(command, sources));
    return files;
  }
  const std::string lines = tryReadFile(joinPath(folder, kClangList)).value_or("");
  for (std::string_view rest = lines; !rest.empty();) files.emplace_back(takeLine(rest));
  addRules(files, tryReadFile(joinPath(folder, kGccList)).value_or(""));

  // GCC writes only one list, and the one that the user asks for has priority.
  for (const char* variable : {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"}) {
    if (const std::optional<std::string> value = environmentVariable(variable))
      addRules(files, tryReadFile(value->substr(0, value->find(' '))).value_or(""));
  }
  return files;
}

}  // namespace kflags
