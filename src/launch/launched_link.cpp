#include "launched_link.h"

#include "kflags/project/guard_failure.h"
#include "kflags/support/console.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/foreign_command.h"
#include "launched_sources.h"

namespace kflags {

bool isLink(const LaunchedCommand& command) {
  const ParsedCommand& parsed = command.parsed;
  const auto stopsEarlier = [&](const Argument& one) {
    return !parsed.isCarried(one) && (one.role() == Role::kMode || one.role() == Role::kProduct ||
                                      isDeviceCompileOption(one));
  };
  const auto isObject = [](const Argument& one) {
    return one.role() == Role::kInput && isOneOf(extensionOf(one.value), ".o .a .lo .obj");
  };
  const auto readsInput = [&](const Argument& one) { return namesStandardInput(parsed, one); };
  // Microsoft's linker names both values by itself.
  return !hasMsvcHost(command.backend) && std::ranges::any_of(parsed.arguments, isObject) &&
         std::ranges::none_of(parsed.arguments, stopsEarlier) &&
         std::ranges::none_of(parsed.arguments, readsInput);
}

int runLink(const Command& process, const LaunchedCommand& command) {
  catchInterrupts();
  const ProcessResult result = runProcess(withStreamsApart(process));
  std::string errors = result.errors;
  if (!result.ok()) {
    Strings arguments;
    for (const Argument& one : command.parsed.arguments) extend(arguments, one.words);
    if (const std::optional<Diagnostic> cause =
            explainGuardFailure({arguments, currentFolder(), result.errors}))
      errors += render(*cause, ErrorFormat::kGcc, Color::kOff);
  }
  Problems().attempt([&] { writeTo(Stream::kOut, result.output); });
  Problems().attempt([&] { writeTo(Stream::kErr, errors); });
  return result.exitCode;
}

}  // namespace kflags
