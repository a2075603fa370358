// Runs compilers on no source, and reads what they say of themselves.
#include <charconv>

#include "kflags/support/files.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {
namespace {

// `-v` lists too much to show whole when it fails.
Error refusal(const std::string& program, const ProcessResult& result) {
  Diagnostic error(
      {}, strf("{} does not work with these options (exit code {})", program, result.exitCode));
  std::string_view last;
  for (std::string_view rest = result.output; !rest.empty();) {
    const std::string_view line = takeLine(rest);
    if (line.starts_with("#") || line.starts_with("Configured") || line.starts_with(' ')) continue;
    if (has(line, "error") || has(line, "fatal")) error.note({}, std::string(line));
    if (!line.empty()) last = line;
  }
  if (error.notes.empty() && !last.empty()) error.note({}, std::string(last));
  return Error(error);
}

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
  for (const std::string& word : shellSplit(arguments)) {
    const bool joined = word.starts_with("-I") || word.starts_with("-L");
    const std::string folder = joined ? word.substr(2) : word;
    if (isAbsolute(folder)) addOnce(folders, realPath(folder));
  }
  return folders;
}

// The line on which the driver starts cc1, cc1plus or `clang -cc1`.
bool isCompilerProper(std::string_view line) {
  return line.starts_with(' ') && has(line, "cc1") && has(line, " -E ");
}

void readCompilerProper(std::string_view line, CompilerFacts& facts) {
  const Strings words = shellSplit(line);
  facts.programs.push_back(words[0]);
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "-D" && i + 1 < words.size()) {
      facts.macros.push_back(words[i + 1]);
    } else if (words[i].starts_with("-D")) {
      facts.macros.push_back(words[i].substr(2));
    }
    // clang names the current folder here, which must not keep checkouts from sharing objects.
    if (!has(words[i], "-compilation-dir")) append(facts.description, words[i], '\n');
  }
}

}  // namespace

Toolkit probeToolkit(const std::string& nvcc, const std::string& hostCompiler) {
  const ProcessResult result = runProcess(
      {{nvcc, "--dryrun", "-ccbin", nvccPath(hostCompiler), "-E", "-x", "cu", "/dev/null"}});
  if (!result.ok()) throw refusal(nvcc, result);
  const auto setting = [&](std::string_view name) {
    return std::string(nvccSetting(result.output, name));
  };

  Toolkit toolkit;
  toolkit.nvcc = nvcc;
  toolkit.programFolder = setting("_HERE_");
  toolkit.includeFolders = foldersIn(setting("INCLUDES") + " " + setting("SYSTEM_INCLUDES"));
  toolkit.libraryFolders = foldersIn(setting("LIBRARIES"));
  std::stable_partition(toolkit.libraryFolders.begin(), toolkit.libraryFolders.end(),
                        [](const std::string& folder) { return fileName(folder) != "stubs"; });
  toolkit.programs = {nvcc, joinPath(setting("CICC_PATH"), "cicc"),
                      joinPath(setting("NVVMIR_LIBRARY_DIR"), "libdevice.10.bc")};
  for (const char* name : {"nvcc", "nvcc.profile", "cudafe++", "ptxas", "fatbinary"}) {
    toolkit.programs.push_back(joinPath(toolkit.programFolder, name));
  }
  constexpr std::string_view kVersion = "__CUDACC_VER_MAJOR__=";
  if (const size_t at = result.output.find(kVersion); at != std::string::npos) {
    std::from_chars(&result.output[at + kVersion.size()], &result.output.back(),
                    toolkit.majorVersion);
  }
  return toolkit;
}

void resolveNativeArch(Options& options, const Toolkit& toolkit) {
  std::vector<OptionItem>& items = options[Option::kArch];
  const auto native = std::find_if(items.begin(), items.end(),
                                   [](const OptionItem& item) { return item.text == "native"; });
  if (native == items.end()) return;
  // nvcc would only warn, and build for its default architecture.
  const Location where = native->where;
  const ProcessResult query =
      runProcess({{joinPath(toolkit.programFolder, "__nvcc_device_query")}});
  const std::vector<std::string_view> found = split(trim(query.output), ',');
  if (!query.ok() || !Arch::parse(found[0])) {
    throw Error(where, "arch native needs a GPU, and this machine has none that works",
                "name an architecture, such as 80 or 90, or use all-major");
  }
  items.erase(native);
  for (const std::string_view number : found) items.push_back({strf("{}-real", number), where});
}

void checkArchitectures(const Options& options, const Toolkit& toolkit) {
  const std::string listed = runProcess({{toolkit.nvcc, "--list-gpu-code"}}).output;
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

Command preprocessNothing(Command command, Language language, const std::string& hostOption) {
  // Its include guard skips cuda_runtime.h, which would take most of the time.
  extend(command.args, language == Language::kCuda
                           ? Strings{"-Xcompiler=" + hostOption, "-D__CUDA_RUNTIME_H__"}
                           : Strings{hostOption});
  command.args.emplace_back("-E");
  extend(command.args, sourceArguments(language, "/dev/null"));
  command.environment.emplace_back("LC_ALL=C");
  return command;
}

CompilerFacts probeCompiler(const Command& command, Language language) {
  CompilerFacts facts;
  facts.programs = {command.args[0]};
  ProcessResult result =
      runProcess(preprocessNothing(command, language, "-v"), {}, Streams::kApart);
  result.output = std::move(result.errors);
  if (!result.ok()) throw refusal(command.args[0], result);

  bool inSearchList = false;
  for (std::string_view rest = result.output; !rest.empty();) {
    const std::string_view line = takeLine(rest);
    if (line.ends_with("search starts here:") || line == "End of search list.") {
      inSearchList = line.ends_with(':');
    } else if (inSearchList) {
      addOnce(facts.searchFolders, std::string(trim(line)));
    } else if (line.starts_with("ignoring nonexistent directory \"")) {
      addOnce(facts.searchFolders, shellSplit(line).back());
    } else if (isCompilerProper(line)) {
      readCompilerProper(line, facts);
    } else if (line.starts_with("COLLECT_GCC=")) {
      if (auto driver = findProgram(std::string(line.substr(line.find('=') + 1)))) {
        addOnce(facts.programs, *driver);
      }
    } else if (has(line, " version ")) {
      append(facts.description, line, '\n');
    }
  }
  if (std::optional<std::string> assembler = findProgram("as"))
    facts.programs.push_back(*assembler);
  return facts;
}

}  // namespace kflags
