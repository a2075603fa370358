#include "undefined_switches.h"

#include <set>

#include "kflags/support/process.h"
#include "kflags/toolchain/argument_meaning.h"
#include "launched_sources.h"

namespace kflags {
namespace {

std::set<std::string> undefinedNames(const LaunchedCommand& command) {
  std::set<std::string> names;
  const auto follow = [&](const std::vector<Argument>& arguments) {
    for (const Argument& one : arguments) {
      if (one.role() == Role::kUndefine) {
        for (std::string& name : macroNamesOf(one)) names.insert(std::move(name));
      } else if (one.role() == Role::kDefine && !names.empty()) {
        for (const std::string& name : macroNamesOf(one)) names.erase(name);
      }
    }
  };
  const auto variables = command.fromEnvironment();
  constexpr std::string_view kReadFirst = "NVCC_PREPEND_FLAGS CL";
  for (const auto& [variable, arguments] : variables) {
    if (isOneOf(variable, kReadFirst)) follow(arguments);
  }
  follow(command.parsed.arguments);
  for (const auto& [variable, arguments] : variables) {
    if (!isOneOf(variable, kReadFirst)) follow(arguments);
  }
  return names;
}

// A -U is the way to make room for a switch such as _FORTIFY_SOURCE, which the compiler defines
// with another value. A compiler that cannot be asked has the benefit of the doubt.
bool mayHaveOwnMacro(const LaunchedCommand& command, const std::string& name) {
  if (!name.starts_with('_') && !isOneOf(name, "linux unix i386")) return false;
  // g++ defines _GNU_SOURCE, but gcc does not.
  const auto isC = [](const LaunchedSource& one) { return isOneOf(one.language, "c .c"); };
  const bool isOnlyC = std::ranges::all_of(launchedSources(command.parsed), isC) &&
                       !has(fileName(command.compiler), "++");
  const ProcessResult listing =
      runProcess({command.withArguments({"-O2", "-dM", "-E", "-x", isOnlyC ? "c" : "c++", "-"})});
  return !listing.ok() || has(listing.output, strf("#define {} ", name));
}

}  // namespace

std::vector<Diagnostic> findUndefinedSwitches(const LaunchedCommand& command,
                                              const std::vector<DescribedHeader>& headers) {
  const std::set<std::string> names = undefinedNames(command);
  std::vector<Diagnostic> errors;
  for (const DescribedHeader& header : headers) {
    for (const SwitchFile::Fixed& macro : header.switches.fixed) {
      if (!macro.isDefined || !names.contains(macro.name) || mayHaveOwnMacro(command, macro.name))
        continue;
      errors.push_back(
          {{},
           strf("the command undefines {}, which {} defines", macro.name, header.path),
           strf("remove -U{}, and give {} its value through the manifest or kflags's -D",
                macro.name, macro.owner)});
    }
  }
  return errors;
}

std::vector<Diagnostic> findUndefinedSwitches(const LaunchedCommand& command) {
  if (undefinedNames(command).empty()) return {};
  return findUndefinedSwitches(command, describedHeaders(command));
}

}  // namespace kflags
