#include "kflags/toolchain/launcher.h"

#include "kflags/support/files.h"
#include "kflags/toolchain/command_parser.h"
#include "kflags/toolchain/compilers.h"
#include "kflags/toolchain/foreign_command.h"

namespace kflags {

// A path may have spaces, so the text is split only if it is no program as it stands.
CompileLauncher CompileLauncher::parse(const std::string& text) {
  Strings words = findProgram(text)
                      ? Strings{text}
                      : splitCommandLine(text, kWindows ? Quoting::kMicrosoft : Quoting::kPosix);
  if (!words.empty()) words[0] = requiredProgram(words[0], "--launcher");
  return {std::move(words)};
}

bool CompileLauncher::isJobPrefix() const {
  if (kWindows) return false;
  return isSrun() ||
         ((isRemote || words.size() > 1) && std::ranges::none_of(words, isCompilerCache));
}

bool CompileLauncher::isSrun() const { return exists() && fileName(words[0]) == "srun"; }

bool CompileLauncher::mayCompileElsewhere() const {
  return isRemote || isJobPrefix() || std::ranges::any_of(words, [](const std::string& word) {
           return startsWithAny(fileName(word), "sccache distcc icecc");
         });
}

// A compiler cache has to be told a few things, so that it never answers with a stale object.
Command CompileLauncher::before(Command command, const std::string& key) const {
  command.args.insert(command.args.begin(), words.begin(), words.end());
  command.isRemote = isRemote;
  // The launcher may start a server, which outlives this job's scratch folder.
  command.environment.clear();
  const auto runs = [&](std::string_view cache) {
    return std::ranges::any_of(
        words, [&](const std::string& word) { return lowered(fileName(word)).starts_with(cache); });
  };
  // sccache would otherwise skip its own run of the preprocessor, and so miss a new header.
  if (runs("sccache")) command.environment = {"SCCACHE_DIRECT=false"};
  // Outside depend mode, ccache goes by `nvcc -E`, which hides the host pass. In that mode it does
  // not notice a new header, and it knows neither nvcc's own programs nor all its variables. The
  // key covers all of those.
  if (runs("ccache")) {
    extend(command.environment,
           {"CCACHE_DEPEND=1", "CCACHE_DIRECT=1", "CCACHE_COMPILERCHECK=string:" + key});
  }
  return command;
}

}  // namespace kflags
