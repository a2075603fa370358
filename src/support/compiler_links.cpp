#include "kflags/support/compiler_links.h"

#include <charconv>

#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"
#include "native_path.h"
#include "program_search.h"

namespace kflags {
namespace {

constexpr const char* kDepthVariable = "KFLAGS_LAUNCHER_DEPTH";

using Variables = std::vector<std::pair<std::string, std::optional<std::string>>>;

// What bypassCompilerLinks has replaced.
Variables& originalVariables() {
  static Variables variables;
  return variables;
}

void replaceVariable(const std::string& name, const std::string& value) {
  originalVariables().emplace_back(name, environmentVariable(name));
  setEnvironmentVariable(name, value);
}

bool isNamedKflags(std::string_view path) { return has(lowered(fileName(path)), "kflags"); }

bool isThisExecutable(const std::string& path) {
  constexpr size_t kComparedBytes = 4096;
  static const std::string kOwnPath = ownExecutable();
  static const FileStatus kOwnStatus = statusOf(kOwnPath);
  const FileStatus status = statusOf(path);
  return status.isFile() && status.size == kOwnStatus.size &&
         (status == kOwnStatus ||
          tryReadFile(path, kComparedBytes) == tryReadFile(kOwnPath, kComparedBytes));
}

// Follows each symbolic link in turn, so that it also knows a link whose kflags is gone.
bool leadsToKflags(const std::string& path) {
  constexpr int kLongestChain = 8;
  std::string step = path;
  for (int i = 0; i < kLongestChain; ++i) {
    std::error_code failure;
    const fs::path target = fs::read_symlink(nativePath(step), failure);
    if (failure) break;
    step = joinPath(parentOf(step), textOf(target));
    if (isNamedKflags(step)) return true;
  }
  return isThisExecutable(path);
}

// Every launch asks this of each folder on PATH, so the listing comes after a cheaper test.
bool hasOnlyLinks(const std::string& folder) {
  const auto isLink = [&](std::string_view name) { return isCompilerLink(joinPath(folder, name)); };
  const auto hasLink = [&](std::string_view name) { return isLink(joined(name, kProgramSuffix)); };
  return std::ranges::any_of(split(kWindows ? "cl g++ gcc nvcc" : "c++ g++ gcc nvcc", ' '),
                             hasLink) &&
         std::ranges::all_of(listFolder(folder), isLink, &FolderEntry::name);
}

// Every kflags that can be a link holds the variable's name.
bool isCopyOfKflags(const std::string& path) {
  return kWindows && has(tryReadFile(path).value_or(""), kDepthVariable);
}

}  // namespace

bool isCompilerName(std::string_view path) {
  const std::string name = lowered(fileName(path));
  std::string_view tool;
  for (const std::string_view part : split(name, '-')) {
    std::string_view word = part;
    for (const std::string_view suffix : {".exe", ".openmpi", ".mpich"}) {
      if (word.ends_with(suffix)) word.remove_suffix(suffix.size());
    }
    word = word.substr(0, word.find_last_not_of("0123456789.") + 1);
    if (!word.empty() && !isOneOf(word, "posix win mp")) tool = word;
  }
  return !isNamedKflags(name) &&
         isOneOf(tool,
                 "cc c++ gcc g++ clang clang++ cl nvcc nvcc_wrapper hipcc amdclang amdclang++ "
                 "icc icpc icx icpx nvc nvc++ mpicc mpicxx mpic++ mpiicc mpiicpc mpiicx mpiicpx "
                 "h5cc h5c++ h5pcc");
}

bool isCompilerLink(const std::string& path) { return isCompilerName(path) && leadsToKflags(path); }

std::optional<std::string> programBehindLink(
    const std::string& link, const std::function<bool(const std::string& path)>& isSkipped) {
  Strings folders = foldersOnPath();
  if (fileName(link) != link) {
    const std::string own = pathKey(realPath(std::string(parentOf(link))));
    std::rotate(folders.begin(),
                std::ranges::find_if(
                    folders, [&](const std::string& one) { return pathKey(realPath(one)) == own; }),
                folders.end());
  }
  for (const std::string& folder : folders) {
    std::optional<std::string> path = programAt(joinPath(folder, fileName(link)));
    if (path && !isCompilerLink(*path) && !(isSkipped && isSkipped(*path))) return path;
  }
  return std::nullopt;
}

void bypassCompilerLinks() {
  if (!originalVariables().empty()) return;
  replaceVariable(kDepthVariable, std::to_string(launcherDepth() + 1));
  Strings folders = foldersOnPath();
  if (std::erase_if(folders, hasOnlyLinks) > 0 && !folders.empty())
    replaceVariable("PATH", join(folders, std::string(1, kPathListSeparator)));
}

void restoreCompilerLinks() {
  for (const auto& [name, value] : originalVariables()) setEnvironmentVariable(name, value);
  originalVariables().clear();
}

Strings variablesBeforeBypass() {
  Strings settings;
  for (const auto& [name, value] : originalVariables())
    settings.push_back(joined(name, '=', value.value_or("")));
  return settings;
}

unsigned launcherDepth() {
  const std::string text = environmentVariable(kDepthVariable).value_or("");
  unsigned depth = 0;
  std::from_chars(text.data(), text.data() + text.size(), depth);
  return depth;
}

bool makeCompilerLink(const std::string& path) {
  if (linkStatusOf(path).exists() && !leadsToKflags(path) && !isCopyOfKflags(path)) return false;
  if (kWindows) {
    writeFileIfChanged(path, readFile(ownExecutable()));
    return true;
  }
  if (realPath(path) == ownExecutable()) return true;
  makeFolders(std::string(parentOf(path)));
  removeEmpty(path);
  std::error_code failure;
  fs::create_symlink(nativePath(ownExecutable()), nativePath(path), failure);
  if (failure) throw Error(strf("cannot make the link {}: {}", path, failure.message()));
  return true;
}

}  // namespace kflags
