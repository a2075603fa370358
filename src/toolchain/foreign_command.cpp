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
         contains(split("env cmake time nice", ' '), programName(word));
}

}  // namespace

bool isCompilerCache(const std::string& word) {
  return contains(split("ccache sccache distcc icecc buildcache", ' '), programName(word));
}

ForeignCommand::ForeignCommand(Strings args) {
  if (args.empty()) return;
  const auto program = std::find_if_not(args.begin(), args.end() - 1, isLauncherWord);
  compiler = *program;
  words.assign(program + 1, args.end());
  const std::string name = programName(compiler);
  if (name.starts_with("nvcc")) backend = Backend::kNvcc;
  if (name == "cl" || name.starts_with("clang-cl") || std::erase(words, "--driver-mode=cl") > 0)
    backend = Backend::kMsvc;
  isOnWindows = backend == Backend::kMsvc || lowered(compiler).ends_with(".exe");
}

ForeignCommand ForeignCommand::split(std::string_view line) {
  const ForeignCommand forWindows(splitCommandLine(line, Quoting::kMicrosoft));
  return forWindows.isOnWindows ? forWindows : ForeignCommand(shellSplit(line));
}

ParsedCommand ForeignCommand::parse(const FileReader& reader, const std::string& source) const {
  const bool hasMsvcHost = isOnWindows && backend == Backend::kNvcc;
  return parseCommand(factsOf(backend).tool, words,
                      {reader, hasMsvcHost ? Tool::kMsvc : Tool::kGcc, source});
}

}  // namespace kflags
