#include "launched_header.h"

#include "config_headers.h"
#include "kflags/cache/placeholders.h"
#include "kflags/project/generated_folder.h"
#include "kflags/toolchain/module_unit.h"
#include "launched_macros.h"

namespace kflags {
namespace {

// Lists the header's steering macros. Returns false if the header may refuse one of the -D options,
// or may give less than its switch file says.
bool checkMacros(const std::vector<Argument>& arguments, LaunchedHeader& header) {
  if (std::ranges::none_of(arguments, isMacroArgument)) return true;
  const std::vector<WordId> words = scanText(header.text, Owner::kInstalled).words;
  for (const Argument& one : arguments) {
    for (const MacroOption& macro : macrosOf(one)) {
      const std::string definition = joined(macro.name, macro.parameters, '=', macro.value());
      if (one.role() == Role::kUndefine || !contains(words, hash64(macro.name)) ||
          contains(header.switches.acceptedMacros, definition)) {
        continue;
      }
      if (header.switches.clashesWith(macro.name) || macro.name == kMacrosOnly) return false;
      header.steeringMacros.push_back(macro.name);
    }
  }
  return true;
}

}  // namespace

LaunchedHeader findLaunchedHeader(const Invocation& invocation) {
  const std::vector<Argument>& arguments = invocation.parsed.arguments;
  const auto isForced = [](const Argument& one) { return one.role() == Role::kForcedHeader; };
  const auto mayBeReadFirst = [&](const Argument& one) {
    return one.role() == Role::kForcedMacros || (isForced(one) && invocation.parsed.isCarried(one));
  };
  const auto first = std::ranges::find_if(arguments, isForced);
  if (first == arguments.end() || first->values.size() != 1 ||
      std::ranges::any_of(arguments, mayBeReadFirst)) {
    return {};
  }
  LaunchedHeader header;
  header.argument = &*first;
  header.path = withoutLeadingDots(slashedPath(first->values[0]));
  // cl.exe does not look for a forced header in the current folder.
  const bool hasMsvc = invocation.profile.host == &msvcDriver();
  if (!endsAsConfigHeader(header.path) || (hasMsvc && !isAbsolute(header.path))) return {};
  header.text = tryReadFile(header.path).value_or("");
  std::optional<SwitchFile> switches =
      decodeSwitchFile(tryReadFile(switchFileFor(header.path)).value_or(""), header.text);
  if (!switches || has(header.text, "__DATE") || has(header.text, "__TIME")) return {};
  header.switches = std::move(*switches);
  if (!checkMacros(arguments, header)) return {};

  const std::string folder(parentOf(header.path));
  header.isFolderPathIrrelevant = !hasMsvc && Placeholders::canReplace(folder) &&
                                  findEffect(arguments, kWritesMore) == nullptr &&
                                  holdsOnlyGeneratedFiles(folder);
  return header;
}

}  // namespace kflags
