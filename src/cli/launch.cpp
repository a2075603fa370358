// `kflags launch`: runs a compiler through the cache, or makes links named like compilers.
#include "kflags/launch/launch.h"

#include "command.h"
#include "kflags/launch/link_folder.h"
#include "kflags/launch/msbuild_tools.h"
#include "kflags/support/compiler_links.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {
namespace {

// Advice to set CUDA_HOME, for builds that look for the toolkit beside the nvcc on PATH, which will
// be a link to kflags. Empty if the advice does not apply.
std::string toolkitAdvice(const LinkFolder& links) {
  const std::string nvcc = findProgram("nvcc").value_or("");
  if (!contains(links.linked, joined("nvcc", kProgramSuffix)) || environmentVariable("CUDA_HOME"))
    return "";
  std::string toolkit;
  Problems().attempt([&] { toolkit = parentOf(realPath(probeToolkit(nvcc, "").programFolder)); });
  if (toolkit.empty()) return "";
  return strf(
      "\nA build that looks for the toolkit beside nvcc, as PyTorch does, also needs CUDA_HOME={}",
      commandLine({toolkit}));
}

int makeLinks(const std::string& folder, const Context& context) {
  const LinkFolder links = fillLinkFolder(folder);
  if (context.json) {
    print(jsonDocument()
              .key("folder")
              .string(folder)
              .key("linked")
              .strings(links.linked)
              .key("kept")
              .strings(links.kept)
              .finish());
    return kSuccess;
  }
  for (const std::string& name : links.kept) {
    context.console.report(
        {{},
         strf("{} is no link to kflags, so it stays as it is", joinPath(folder, name)),
         "give the links a folder of their own",
         Severity::kWarning});
  }
  if (links.linked.empty()) return kAnswerIsNo;
  print(strf("{} has links for {}\n", folder, join(links.linked, ", ")));
  context.console.print(strf("Next: {}{}",
                             kWindows ? strf("set PATH={};%PATH%", replaceAll(folder, "/", "\\"))
                                      : strf("export PATH={}:$PATH", shellQuote(folder)),
                             toolkitAdvice(links)));
  return kSuccess;
}

// Handles only --links and mistakes. launchDirectly runs a compile command, since the compiler's
// arguments must not pass through a parser.
class LaunchCommand : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("--out", outputRoot_, "DIR",
                   "Keep the cache there, as build does; default: the user's cache folder");
    arguments.text("--links", linkFolder_, "DIR",
                   "Fill this folder with links that are named like the installed compilers");
    arguments.list("command", words_, "", "The compiler and its arguments");
  }

  int run(const Context& context) override {
    if (linkFolder_.empty()) {
      throw Error("launch needs a compiler, and takes no option before that but --out",
                  "use it like `kflags launch g++ -c a.cpp`, or `kflags launch --links DIR`");
    }
    if (!words_.empty() || !outputRoot_.empty())
      throw Error("--links takes neither a command nor --out",
                  "KFLAGS_CACHE_DIR names the cache that links use");
    return makeLinks(absolutePath(linkFolder_), context);
  }

 private:
  std::string outputRoot_;
  std::string linkFolder_;
  Strings words_;
};

}  // namespace

SubcommandPtr launchCommand() { return std::make_unique<LaunchCommand>(); }

std::optional<int> launchDirectly(const std::string& name, const Strings& words) {
  if (isCompilerName(name)) {
    const std::optional<int> exitCode = launchFromMsbuild(name, words, userCacheFolder());
    return exitCode ? *exitCode : launchFromLink(name, words, userCacheFolder());
  }
  if (words.empty() || words[0] != "launch") return std::nullopt;
  auto word = words.begin() + 1;
  std::string outputRoot;
  if (words.end() - word > 1 && *word == "--out") {
    outputRoot = word[1];
    word += 2;
  } else if (word != words.end() && word->starts_with("--out=")) {
    outputRoot = word->substr(word->find('=') + 1);
    ++word;
  }
  if (word != words.end() && *word == "--") ++word;
  if (word == words.end() || word->starts_with('-')) return std::nullopt;
  return launch({word, words.end()},
                outputRoot.empty() ? userCacheFolder() : cacheFolder(absolutePath(outputRoot)));
}

}  // namespace kflags
