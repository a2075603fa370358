#include "module_folder.h"

#include <map>

#include "kflags/scan/depfile.h"
#include "kflags/toolchain/module_unit.h"

namespace kflags {
namespace {

[[noreturn]] void refuseModules(std::string why) {
  throw Uncacheable{Launched::kUnknownInputs, std::move(why)};
}

// This only spares most such units a second compile; the compiler's own list has the last word.
bool seemsToUseModules(std::string_view text) {
  if (isModuleUnit(text)) return true;
  while (!text.empty()) {
    const std::string_view line = trim(takeLine(text));
    if (line.starts_with("import ") && line.ends_with(';')) return true;
  }
  return false;
}

// GCC puts a comma before a relative path, and in place of each dot of a "..".
std::string headerUnitName(const std::string& header) {
  const std::string name = replaceAll("/" + header, "/..", "/,,");
  return (isAbsolute(header) ? name.substr(2) : "," + name) + ".gcm";
}

}  // namespace

bool ModuleFolder::isModuleOption(const Argument& argument) {
  return isOneOf(argument.name, "-fmodules-ts -fmodules -fmodule-mapper=");
}

std::optional<ModuleFolder> ModuleFolder::of(const Invocation& invocation,
                                             const CompileCommand& command, FileTable& files) {
  if (kWindows || command.backend != Backend::kHost || command.facts.gccVersion == 0 ||
      std::ranges::none_of(invocation.parsed.arguments, isModuleOption))
    return std::nullopt;
  if (environmentVariable("CXX_MODULE_MAPPER")) refuseModules("CXX_MODULE_MAPPER maps its modules");
  if (invocation.sourceKind != SourceKind::kCode || seemsToUseModules(readFile(invocation.source)))
    refuseModules("it imports or exports a module");

  ModuleFolder folder;
  for (const Argument& one : command.hiddenArguments) {
    if (one.name == "-fmodule-mapper=") refuseModules("a wrapper maps its modules");
  }
  for (const Argument& one : invocation.parsed.arguments) {
    if (one.name != "-fmodule-mapper=") continue;
    // With any of these characters, the value names a program, a socket or a part of a file.
    if (one.value.find_first_of("|=<:?") != std::string::npos || !files.status(one.value).isFile())
      refuseModules(one.shown() + " names no plain file");
    folder = {};
    const std::string text = readFile(one.value);
    const std::string_view line = trim(text);
    if (line.empty()) continue;
    if (!line.starts_with("$root ") || has(line, "\n"))
      refuseModules(one.value + " names a module");
    folder.path_ = trim(line.substr(line.find(' ')));
  }
  return folder;
}

void ModuleFolder::refuseIfUsed(std::string_view listing) {
  const bool isMakeRule = !listing.starts_with('{');
  const std::string lines = replaceAll(trim(listing), "\\\n", " ");
  if (isMakeRule ? has(lines, "\n") || has(lines, ".gcm") : has(lines, "logical-name"))
    refuseModules("it imports or exports a module");
}

bool ModuleFolder::hasUnitOfAny(const std::string& listing) const {
  std::map<std::string, bool> topFolders;  // Nearly always, none of these few exists.
  return std::ranges::any_of(parseDepfile(listing), [&](const std::string& header) {
    const std::string name = headerUnitName(header);
    const auto [top, isNew] = topFolders.try_emplace(name.substr(0, name.find('/')));
    if (isNew) top->second = statusOf(joinPath(path_, top->first)).exists();
    return top->second && statusOf(joinPath(path_, name)).exists();
  });
}

}  // namespace kflags
