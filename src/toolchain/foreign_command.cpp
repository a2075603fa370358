// Recognises compilers, launchers and wrappers in another build system's command lines.
#include "kflags/toolchain/foreign_command.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

std::string programName(const std::string& word) {
  const std::string name = lowered(fileName(replaceAll(word, "\\", "/")));
  return name.ends_with(".exe") ? name.substr(0, name.size() - 4) : name;
}

bool isLauncherWord(const std::string& word) {
  const bool assignment = has(word, "=") && isIdentifier(word.substr(0, word.find('=')));
  return assignment || word == "-E" || word == "--" || isCompilerCache(word) ||
         isOneOf(programName(word), "env cmake time nice");
}

// Removes the helper programs that only choose or start the real command.
Strings withoutChoosers(Strings args) {
  const auto isNamed = [](const char* name) {
    return [name](const std::string& word) { return programName(word) == name; };
  };
  // `kokkos_launch_compiler WRAPPER CXX COMPILER ARG...` runs the wrapper for the users of Kokkos.
  if (const auto chooser = std::ranges::find_if(args, isNamed("kokkos_launch_compiler"));
      args.end() - chooser > 3) {
    if (contains(args, "-DKOKKOS_DEPENDENCE") && chooser[2] == chooser[3]) chooser[3] = chooser[1];
    args.erase(chooser, chooser + 3);
  }
  if (const auto own = std::ranges::find_if(args, isNamed("kflags"));
      args.end() - own > 2 && own[1] == "launch")
    args.erase(own, own + 2);
  // CMake's helpers, for clang-tidy and for link.exe, have the real command after two dashes.
  if (args.size() > 2 && args[1] == "-E" && startsWithAny(args[2], "__run_ vs_link_") &&
      contains(args, "--"))
    args.erase(args.begin(), std::ranges::find(args, "--") + 1);
  return args;
}

}  // namespace

bool isCompilerCache(const std::string& word) {
  return isOneOf(programName(word), "ccache sccache distcc icecc buildcache");
}

Backend backendOfProgram(const std::string& program, const Strings& arguments) {
  const Backend named = ForeignCommand({program}).backend;
  if (named != Backend::kHost) return named;
  const std::string name = programName(program);
  const auto isCuda = [](const std::string& word) { return word.ends_with(".cu") || word == "cu"; };
  const bool isHostCompiler = has(name, "clang") || has(name, "++") || has(name, "gcc");
  return has(name, "nvcc") || (!isHostCompiler && std::ranges::any_of(arguments, isCuda))
             ? Backend::kNvcc
             : Backend::kHost;
}

bool hasMsvcHost(Backend backend) {
  return backend == Backend::kMsvc || (backend == Backend::kNvcc && kWindows);
}

ForeignCommand::ForeignCommand(Strings args) {
  if (args.empty()) return;
  const auto program = std::find_if_not(args.begin(), args.end() - 1, isLauncherWord);
  compiler = *program;
  words.assign(program + 1, args.end());
  before.assign(args.begin(), program);
  const std::string name = programName(compiler);
  if (name.starts_with("nvcc")) backend = Backend::kNvcc;
  if (name.starts_with("hipcc")) backend = Backend::kHip;
  if (name == "cl" || name.starts_with("clang-cl") || std::erase(words, "--driver-mode=cl") > 0)
    backend = Backend::kMsvc;
  isOnWindows = backend == Backend::kMsvc || lowered(compiler).ends_with(".exe");
}

std::vector<ForeignCommand> ForeignCommand::chain(const Strings& words) {
  if (words.size() == 3 && words[1] == "-c" && isOneOf(programName(words[0]), "sh bash dash"))
    return chain(shellSplit(words[2]));
  std::vector<ForeignCommand> commands;
  std::string folder;
  Strings args;
  const auto finish = [&] {
    if (args.size() > 1 && args[0] == "cd") {
      folder = joinPath(folder, args.back());
    } else if (!args.empty() && args[0] != ":" && args[0] != "true") {
      commands.emplace_back(withoutChoosers(args)).folder = folder;
    }
    args.clear();
  };
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool endsCommand =
        word.ends_with(';') && !word.starts_with("-D") && !word.starts_with("/D");
    if (startsWithAny(word, "> 1> 2> &> <")) {
      if (word.ends_with('>') || word == "<") ++i;
    } else if (word == "&&" || word == "||" || word == "|" || endsCommand) {
      if (endsCommand && word.size() > 1) args.push_back(word.substr(0, word.size() - 1));
      finish();
    } else {
      args.push_back(word);
    }
  }
  finish();
  return commands;
}

std::vector<ForeignCommand> ForeignCommand::chain(std::string_view line) {
  std::vector<ForeignCommand> forWindows = chain(splitCommandLine(line, Quoting::kMicrosoft));
  return std::ranges::any_of(forWindows, &ForeignCommand::isOnWindows) ? forWindows
                                                                       : chain(shellSplit(line));
}

bool ForeignCommand::isChild() const {
  const auto isOfNvcc = [](const std::string& word) {
    return word == "-D__NVCC__" || has(word, "/tmpxft_");
  };
  return isOneOf(programName(compiler),
                 "cc1 cc1plus cicc cudafe++ ptxas fatbinary nvlink collect2 ld as lld "
                 "clang-offload-bundler") ||
         contains(words, "-cc1") ||
         (backend != Backend::kNvcc && std::ranges::any_of(words, isOfNvcc));
}

bool ForeignCommand::isWrapper() const {
  const std::string name = programName(compiler);
  return name.ends_with("_wrapper") || startsWithAny(name, "hipcc mpi h5c h5pc scorep");
}

bool ForeignCommand::isArchiver() const {
  const std::string name = "-" + programName(compiler) + "-";  // x86_64-linux-gnu-gcc-ar-12
  return has(name, "-ar-");
}

bool ForeignCommand::isCompiler() const {
  const std::string name = programName(compiler);
  return !isArchiver() && !has(name, "ranlib") &&
         (backend != Backend::kHost || isWrapper() || has(name, "++") || has(name, "cc") ||
          startsWithAny(name, "clang icpx icx icpc nvc gfortran"));
}

Language ForeignCommand::languageOf(Language usual) const {
  const std::string name = programName(compiler);
  if (name == "nvcc_wrapper" && usual == Language::kCxx && !contains(words, "--host-only"))
    return Language::kCuda;
  if (backend == Backend::kHip && usual == Language::kCxx) return Language::kCuda;
  return usual == Language::kC && (has(name, "++") || name.ends_with("cxx")) ? Language::kCxx
                                                                             : usual;
}

Backend ForeignCommand::backendFor(Language language, std::string_view spelt) const {
  if (backend != Backend::kHost && backend != Backend::kHip) return backend;
  if (language != Language::kCuda) return Backend::kHost;
  if (spelt == "hip" || spelt == ".hip" || (backend == Backend::kHip && spelt != "cuda"))
    return Backend::kHip;
  return spelt == "cuda" || has(programName(compiler), "clang") ? Backend::kClangCuda : backend;
}

ParsedCommand ForeignCommand::parse(const FileReader& reader, const std::string& source) const {
  const bool runsMsvc = isOnWindows && backend == Backend::kNvcc;
  Strings given = words;
  if (programName(compiler) == "nvcc_wrapper") {
    std::erase(given, "--host-only");
    given.insert(given.begin(), "-forward-unknown-to-host-compiler");
  }
  return parseCommand(factsOf(backend).tool, given,
                      {reader, runsMsvc ? Tool::kMsvc : Tool::kGcc, source});
}

}  // namespace kflags
