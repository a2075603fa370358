#include "config_headers.h"

#include "kflags/portable/landmarks.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// Looks for the switch file beside `path` and, for a symbolic link, beside its target.
std::optional<SwitchFile> switchesOf(const std::string& path) {
  const bool isLink = linkStatusOf(path).kind == FileStatus::Kind::kLink;
  for (const std::string& place : {path, isLink ? realPath(path) : ""}) {
    const std::optional<std::string> bytes =
        endsAsConfigHeader(place) ? tryReadFile(switchFileFor(place)) : std::nullopt;
    if (!bytes) continue;
    if (auto switches = decodeSwitchFile(*bytes, tryReadFile(path).value_or(""))) return switches;
  }
  return std::nullopt;
}

Strings forcedPaths(const LaunchedCommand& command) {
  Strings paths;
  for (const Role role : {Role::kForcedHeader, Role::kForcedMacros}) {
    for (const std::string& name : valuesOf(command.parsed.arguments, role)) {
      if (std::string path = findForcedHeader(command, name); !path.empty())
        paths.push_back(std::move(path));
    }
  }
  return paths;
}

bool hasConfigName(const std::string& path) {
  return endsAsConfigHeader(path) ||
         (linkStatusOf(path).kind == FileStatus::Kind::kLink && endsAsConfigHeader(realPath(path)));
}

}  // namespace

std::string findForcedHeader(const LaunchedCommand& command, const std::string& name) {
  std::string path(withoutLeadingDots(slashedPath(name)));
  // GCC's precompiled header may be a folder of several.
  const auto isFound = [&](const std::string& place) {
    return place.ends_with(".gch") ? statusOf(place).exists() : statusOf(place).isFile();
  };
  if (isFound(path)) return path;
  for (const Role role : {Role::kIncludeFolder, Role::kSystemFolder}) {
    for (const std::string& folder : valuesOf(command.parsed.arguments, role)) {
      std::string inFolder = joinPath(slashedPath(folder), path);
      if (isFound(inFolder)) return inFolder;
    }
  }
  return {};
}

bool isConfigHeader(const LaunchedCommand& command, const std::string& name) {
  const std::string path = findForcedHeader(command, name);
  return hasConfigName(path) &&
         tryReadFile(path, kHeaderOpening.size()).value_or("").starts_with(kHeaderOpening);
}

std::vector<DescribedHeader> describedHeaders(const LaunchedCommand& command,
                                              const std::string& knownPath) {
  std::vector<DescribedHeader> headers;
  for (const std::string& path : forcedPaths(command)) {
    if (std::optional<SwitchFile> switches = path != knownPath ? switchesOf(path) : std::nullopt)
      headers.push_back({path, std::move(*switches)});
  }
  return headers;
}

std::vector<DescribedHeader> headersIncludedByHand(const LaunchedCommand& command,
                                                   const Strings& filesRead, FileTable* seen) {
  std::vector<DescribedHeader> headers;
  // A hit lists the forced header of the variant that was compiled, which may be in another folder.
  // So headers are told apart by name; two of one name with other values do not compile together.
  const auto realName = [](const std::string& path) {
    return std::string(fileName(realPath(path)));
  };
  Strings known;
  for (const std::string& path : filesRead) {
    // Asking whether each of the system's many headers is a link would slow every command.
    const bool mayBeLink = !path.starts_with("/usr/") && (seen == nullptr || seen->isLink(path));
    if (!(mayBeLink ? hasConfigName(path) : endsAsConfigHeader(path))) continue;
    if (known.empty()) {
      for (const std::string& forced : forcedPaths(command)) known.push_back(realName(forced));
    }
    if (contains(known, realName(path))) continue;
    known.push_back(realName(path));
    if (std::optional<SwitchFile> switches = switchesOf(path))
      headers.push_back({path, std::move(*switches)});
  }
  return headers;
}

}  // namespace kflags
