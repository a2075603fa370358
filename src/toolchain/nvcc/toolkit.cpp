// Asks nvcc about the CUDA toolkit, and about this machine's GPUs.
#include <charconv>

#include "compiler_answers.h"
#include "kflags/support/files.h"
#include "nvcc/nvcc_quoting.h"
#include "rehearsal.h"

namespace kflags {
namespace {

// The value in one of nvcc's lines `#$ NAME=value`; the last one counts.
std::string_view nvccSetting(std::string_view output, std::string_view name) {
  const std::string start = strf("#$ {}=", name);
  const size_t at = output.rfind(start);
  if (at == std::string_view::npos) return {};
  output.remove_prefix(at + start.size());
  return trim(takeLine(output));
}

Strings foldersIn(std::string_view arguments) {
  Strings folders;
  for (const std::string& word :
       splitCommandLine(arguments, kWindows ? Quoting::kMicrosoft : Quoting::kPosix)) {
    const bool joined = word.starts_with("-I") || word.starts_with("-L");
    const std::string folder = word.substr(joined ? 2 : word.starts_with("/LIBPATH:") ? 9 : 0);
    if (isAbsolute(folder)) addOnce(folders, realPath(folder));
  }
  return folders;
}

}  // namespace

std::string Toolkit::program(std::string_view name) const {
  return joinPath(programFolder, name) + kProgramSuffix;
}

Strings Toolkit::runtimeFolders() const {
  Strings folders = kWindows
                        ? Strings{programFolder, programFolder + "/x64", programFolder + "/x86_64"}
                        : libraryFolders;
  std::erase_if(folders, [](const std::string& folder) { return fileName(folder) == "stubs"; });
  return folders;
}

Toolkit probeToolkit(const std::string& nvcc, const std::string& hostCompiler,
                     const Strings& options) {
  Strings args = {nvcc, "--dryrun"};
  extend(args, options);
  if (!hostCompiler.empty()) extend(args, {"-ccbin", nvccPath(hostCompiler)});
  const EmptySource source(Language::kCuda);
  extend(args, {"-E", "-x", "cu", kWindows ? kNullDevice : source.path()});
  ProcessResult result = runProcess({args, "", temporariesIn(scratchParent())});
  result.output = decoded(result.output, Encoding::kSystem);
  if (!result.ok()) throw refusal(nvcc, result);
  const auto setting = [&](std::string_view name) {
    return std::string(nvccSetting(result.output, name));
  };

  Toolkit toolkit;
  toolkit.compiler = nvcc;
  toolkit.programPath = setting("PATH");
  toolkit.programFolder = slashedPath(setting("_HERE_"));
  toolkit.includeFolders = foldersIn(setting("INCLUDES") + " " + setting("SYSTEM_INCLUDES"));
  toolkit.libraryFolders = foldersIn(setting("LIBRARIES"));
  std::stable_partition(toolkit.libraryFolders.begin(), toolkit.libraryFolders.end(),
                        [](const std::string& folder) { return fileName(folder) != "stubs"; });
  toolkit.programs = {nvcc, joinPath(setting("CICC_PATH"), "cicc") + kProgramSuffix,
                      joinPath(toolkit.programFolder, "nvcc.profile"),
                      joinPath(setting("NVVMIR_LIBRARY_DIR"), "libdevice.10.bc")};
  for (const char* name : {"nvcc", "cudafe++", "ptxas", "fatbinary"}) {
    toolkit.programs.push_back(toolkit.program(name));
  }
  constexpr std::string_view kVersion = "__CUDACC_VER_MAJOR__=";
  if (const size_t at = result.output.find(kVersion); at != std::string::npos) {
    std::from_chars(&result.output[at + kVersion.size()], &result.output.back(),
                    toolkit.majorVersion);
  }
  return toolkit;
}

std::string hostCompilerOf(const Toolkit& toolkit, const std::string& named) {
  const std::string usual = kWindows ? "cl" : "gcc";
  std::string name = named.empty() ? usual : slashedPath(named);
  if (!named.empty() && statusOf(name).isFolder()) name += "/" + usual;
  if (has(name, "/")) return requiredProgram(name, "-ccbin");
  for (const std::string_view folder : split(toolkit.programPath, kPathListSeparator)) {
    if (const auto path = findProgram(strf("{}/{}", slashedPath(folder), name))) return *path;
  }
  throw Error(strf("cannot find {}, the host compiler of nvcc", name));
}

void resolveNativeArch(Options& options, const Toolkit& toolkit) {
  std::vector<OptionItem>& items = options[Option::kArch];
  const auto native = std::find_if(items.begin(), items.end(),
                                   [](const OptionItem& item) { return item.text == "native"; });
  if (native == items.end()) return;
  // nvcc would only warn, and build for its default architecture.
  const Location where = native->where;
  const ProcessResult query = runProcess({{toolkit.program("__nvcc_device_query")}});
  const std::vector<std::string_view> found = split(trim(query.output), ',');
  if (!query.ok() || !Arch::parse(found[0])) {
    throw Error(where, "arch native needs a GPU, and this machine has none that works",
                "name an architecture, such as 80 or 90, or use all-major");
  }
  items.erase(native);
  for (const std::string_view number : found) items.push_back({strf("{}-real", number), where});
}

void checkArchitectures(const Options& options, const Toolkit& toolkit) {
  const std::string listed = runProcess({{toolkit.compiler, "--list-gpu-code"}}).output;
  if (!listed.starts_with("sm_")) return;
  const Strings known = shellSplit(replaceAll(listed, "sm_", ""));
  for (const OptionItem& item : options[Option::kArch]) {
    const std::string number = Arch::parse(item.text).value_or(Arch{}).number;
    if (number.empty() || contains(known, number.substr(0, number.find_first_of("af")))) continue;
    throw Error(
        item.where,
        strf("this nvcc (CUDA {}) cannot build for arch {}", toolkit.majorVersion, item.text),
        "it supports " + join(known, ", "));
  }
}

}  // namespace kflags
