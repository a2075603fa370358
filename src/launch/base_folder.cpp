#include "base_folder.h"

#include "kflags/support/files.h"
#include "kflags/support/process.h"
#include "kflags/toolchain/foreign_command.h"
#include "kflags/toolchain/path_options.h"

namespace kflags {
namespace {

std::string baseFolder() {
  return slashedPath(environmentVariable("KFLAGS_BASE_DIR").value_or(""));
}

// The path is unchanged unless it is below `base`. What follows the base keeps its spelling, since
// a `..` there may come after a symbolic link.
std::string fromCurrentFolder(const std::string& path, const std::string& base) {
  const std::string slashed = slashedPath(path);
  const std::string real = realPath(base);
  for (const std::string& spelling : {normalPath(base), real}) {
    const std::string start = spelling.ends_with('/') ? spelling : spelling + "/";
    if (!pathKey(slashed + "/").starts_with(pathKey(start))) continue;
    const std::string whole =
        slashed.size() > start.size() ? joinPath(real, slashed.substr(start.size())) : real;
    std::string up;
    for (std::string folder = currentFolder(); folder != parentOf(folder); up += "../") {
      if (pathKey(whole) == pathKey(folder)) return up.empty() ? "." : up.substr(0, up.size() - 1);
      if (const std::optional<std::string_view> rest = pathWithin(whole, folder)) {
        const bool needsDot = up.empty() && has("-@=$/", rest->substr(0, 1));
        return joined(needsDot ? "./" : up, *rest);
      }
      folder = std::string(parentOf(folder));
    }
    if (pathKey(rootOf(whole)) == pathKey(rootOf(currentFolder())))
      return up + whole.substr(rootOf(whole).size());
  }
  return path;
}

}  // namespace

std::optional<Strings> withRelativePaths(const LaunchedCommand& command) {
  const std::string base = baseFolder();
  const ParsedCommand& parsed = command.parsed;
  // Whoever reads the output of -E or -M may run in another folder.
  const auto makesNeitherObjectNorAssembly = [](const Argument& one) {
    return one.role() == Role::kMode && !isOneOf(one.name, "-c /c --compile -S");
  };
  if (!isAbsolute(base) || std::ranges::any_of(parsed.arguments, makesNeitherObjectNorAssembly))
    return std::nullopt;
  const bool namesLanguage = !valuesOf(parsed.arguments, Role::kLanguage).empty();
  const auto isChosen = [&](const Argument& one) {
    if (one.role() == Role::kInput)
      return one.tool == parsed.tool && (namesLanguage || languageNamed(extensionOf(one.value)));
    // cl.exe does not look for a forced header in the current folder.
    return namesHeaderPaths(one) &&
           !(one.role() == Role::kForcedHeader && hasMsvcHost(command.backend));
  };
  Strings words = withPathsChanged(parsed, isChosen, [&](const std::string& path) {
    return isAbsolute(path) ? fromCurrentFolder(path, base) : path;
  });
  return words != parsed.words ? std::optional(std::move(words)) : std::nullopt;
}

std::optional<LaunchedCommand> keepingPathsRelative(const LaunchedCommand& command,
                                                    const CompilerFacts& facts) {
  const ParsedCommand& parsed = command.parsed;
  const auto decidesAlready = [](const Argument& one) {
    return has(one.shown(), "canonical-system-headers");
  };
  if (!facts.shortensSystemPaths || !isAbsolute(baseFolder()) ||
      std::ranges::all_of(valuesOf(parsed.arguments, Role::kSystemFolder), isAbsolute) ||
      std::ranges::any_of(parsed.arguments, decidesAlready)) {
    return std::nullopt;
  }
  Strings arguments = {
      joined(parsed.tool == Tool::kNvcc ? "-Xcompiler=" : "", "-fno-canonical-system-headers")};
  extend(arguments, parsed.words);
  LaunchedCommand changed(command.withArguments(arguments));
  changed.wrapperNotes = command.wrapperNotes;
  changed.dependencyCommand = command.dependencyCommand;
  return changed;
}

}  // namespace kflags
