#include "config_headers.h"

#include "kflags/portable/landmarks.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/dependency_request.h"

namespace kflags {
namespace {

void addIfDescribed(std::vector<DescribedHeader>& headers, const std::string& path) {
  const std::optional<std::string> bytes = tryReadFile(switchFileFor(path));
  std::optional<SwitchFile> switches =
      bytes ? decodeSwitchFile(*bytes, tryReadFile(path).value_or("")) : std::nullopt;
  if (switches) headers.push_back({path, std::move(*switches)});
}

}  // namespace

std::string findForcedHeader(const LaunchedCommand& command, const std::string& name) {
  std::string path(withoutLeadingDots(slashedPath(name)));
  if (statusOf(path).isFile()) return path;
  for (const Role role : {Role::kIncludeFolder, Role::kSystemFolder}) {
    for (const std::string& folder : valuesOf(command.parsed.arguments, role)) {
      std::string inFolder = joinPath(slashedPath(folder), path);
      if (statusOf(inFolder).isFile()) return inFolder;
    }
  }
  return {};
}

bool isConfigHeader(const LaunchedCommand& command, const std::string& name) {
  return name.ends_with("_config.h") &&
         tryReadFile(findForcedHeader(command, name), kHeaderOpening.size())
             .value_or("")
             .starts_with(kHeaderOpening);
}

std::vector<DescribedHeader> describedHeaders(const LaunchedCommand& command,
                                              const std::string& knownPath) {
  Strings names = valuesOf(command.parsed.arguments, Role::kForcedHeader);
  extend(names, valuesOf(command.parsed.arguments, Role::kForcedMacros));
  std::vector<DescribedHeader> headers;
  for (const std::string& name : names) {
    const std::string path = name.ends_with("_config.h") ? findForcedHeader(command, name) : "";
    if (!path.empty() && path != knownPath) addIfDescribed(headers, path);
  }
  return headers;
}

std::vector<DescribedHeader> headersIncludedByHand(const LaunchedCommand& command,
                                                   std::string_view dependencies) {
  Strings known;
  for (const Role role : {Role::kForcedHeader, Role::kForcedMacros}) {
    for (const std::string& name : valuesOf(command.parsed.arguments, role))
      known.emplace_back(fileName(slashedPath(name)));
  }
  std::vector<DescribedHeader> headers;
  if (!has(dependencies, "_config.h")) return headers;
  for (const std::string& word : listedWords(dependencies)) {
    if (!word.ends_with("_config.h") || contains(known, fileName(word))) continue;
    known.emplace_back(fileName(word));
    addIfDescribed(headers, replaceAll(word, "\\ ", " "));
  }
  return headers;
}

}  // namespace kflags
