#include "kflags/launch/launch.h"

#include "base_folder.h"
#include "cached_compile.h"
#include "header_order.h"
#include "kflags/cache/remote_cache.h"
#include "kflags/support/compiler_links.h"
#include "kflags/toolchain/foreign_command.h"
#include "launch_record.h"
#include "launched_link.h"
#include "real_compilers.h"
#include "split_command.h"
#include "uncached_check.h"
#include "uncached_run.h"
#include "undefined_switches.h"
#include "wrapped_compile.h"

namespace kflags {
namespace {

// A bad limit must not fail a compile, and must not let the cache grow without end either.
uint64_t usableCacheLimit() {
  try {
    return cacheLimit();
  } catch (const Error& failure) {
    explainLaunch(strf("the cache has its default cap, as {}", failure.what()));
    return kDefaultCacheLimit;
  }
}

class Launcher {
 public:
  Launcher(const LaunchedCommand& given, std::string cacheFolder)
      : given_(given), cacheFolder_(std::move(cacheFolder)), record_(given, cacheFolder_) {}

  int run() {
    if (isVariableOn("KFLAGS_DISABLE")) {
      record_.log();
      becomeProcess(given_.withArguments(given_.parsed.words));
    }
    const std::optional<Strings> relative = withRelativePaths(given_);
    const int exitCode = run(relative ? LaunchedCommand(given_.withArguments(*relative)) : given_);
    record_.log();
    return exitCode;
  }

 private:
  // Runs the whole command, or one compile that was split from it.
  int run(LaunchedCommand command) {
    const std::optional<Strings> reordered = withConfigHeadersFirst(command);
    if (reordered) command = LaunchedCommand(command.withArguments(*reordered));
    if (const std::vector<Diagnostic> errors = findUndefinedSwitches(command); !errors.empty()) {
      record_.count(Launched::kFailed, errors[0].message);
      return refuse(errors);
    }

    Uncacheable refusal{Launched::kFault, "there is no folder for a cache; set KFLAGS_CACHE_DIR"};
    std::optional<SplitCommand> split;
    try {
      // bear records only the compilers that start, so a hit would leave a gap in its database.
      if (environmentVariable("INTERCEPT_REPORT_DESTINATION"))
        throw Uncacheable{Launched::kUnknownInputs, "bear is recording the build"};
      if (!cacheFolder_.empty() && !needsSplit(command))
        return throughCache(commandBehindWrappers(command, cacheFolder_));
      if (!cacheFolder_.empty()) {
        catchInterrupts();
        Store store(cacheFolder_);
        split.emplace(command, store);
      }
    } catch (const Uncacheable& uncacheable) {
      refusal = uncacheable;
    } catch (const LacksDefinitions& lacking) {
      Strings arguments = dialectOf(command.backend).defines(lacking.macros);
      extend(arguments, command.parsed.words);
      return run(LaunchedCommand(command.withArguments(arguments)));
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& failure) {
      refusal.reason = failure.what();
    }
    throwIfInterrupted();
    if (split) return runParts(*split);
    return withoutCache(command, refusal, reordered ? "with the switches first" : "unchanged");
  }

  int runParts(const SplitCommand& split) {
    isSplit_ = true;
    int exitCode = 0;
    for (const LaunchedCommand& compile : split.compiles) {
      exitCode = std::max(exitCode, run(compile));
      if (exitCode != 0 && split.stopsAtFailure) break;
    }
    if (exitCode != 0 || !split.link) return exitCode;
    return runLink({split.link->withArguments(split.link->parsed.words)}, *split.link);
  }

  int throughCache(const LaunchedCommand& command) {
    const Invocation invocation(command);
    Store store(cacheFolder_);
    catchInterrupts();
    RemoteCache remote(store, RemoteCache::User::kLauncher);
    auto cache =
        std::make_unique<Cache>(currentFolder(), store, remote.ifInUse(), invocation.source);
    const LaunchReport report = compileThroughCache(invocation, *cache);
    cache->save();
    // The process ends, which frees the memory sooner.
    cache.release();  // NOLINT(bugprone-unused-return-value)

    recordCompile(invocation.source, report);
    const RemoteCache::Outcome shared = remote.finish();
    if (!shared.summary.empty()) explainLaunch(shared.summary);
    if (!shared.problem.empty()) explainLaunch(shared.problem);
    Problems().attempt([&] { store.enforceLimit(usableCacheLimit()); });
    if (!store.fault().empty()) explainLaunch("the cache is not being filled: " + store.fault());
    if (report.errors.empty()) return report.exitCode;
    if (invocation.writesOutput) removeEmpty(slashedPath(invocation.output));
    return refuse(report.errors);
  }

  void recordCompile(const std::string& source, const LaunchReport& report) {
    const std::string reason =
        isHit(report.outcome) ? strf("by its {}", namesOf(report.outcome).key) : report.reason;
    record_.count(report.outcome, reason, source);
    if (report.outcome == Launched::kFailed) return;
    explainLaunch(isHit(report.outcome) ? strf("reused {}, {}", source, reason)
                                        : strf("compiled {}: {}", source, reason));
  }

  int withoutCache(const LaunchedCommand& command, const Uncacheable& refusal, const char* manner) {
    record_.count(refusal.outcome, refusal.reason);
    if (!isSplit_) record_.log();  // This process may be about to become the compiler.
    const Strings words = command.withArguments(command.parsed.words);
    const UncachedResult result = runUncached(command, words, [&] {
      explainLaunch(strf("ran {} {}: {}", words[0], manner, refusal.reason));
    });
    return result.errors.empty() ? result.exitCode : refuse(result.errors);
  }

  // Prints the errors, each once though several passes have found it, and returns the exit code.
  [[nodiscard]] int refuse(const std::vector<Diagnostic>& errors) const {
    removeOutputs(given_);
    const ErrorFormat format =
        given_.parsed.tool == Tool::kMsvc ? ErrorFormat::kMsvc : ErrorFormat::kGcc;
    Strings texts;
    for (const Diagnostic& error : errors) addOnce(texts, render(error, format, Color::kOff));
    writeTo(Stream::kErr, join(texts, ""));
    return 1;
  }

  const LaunchedCommand& given_;
  std::string cacheFolder_;
  LaunchRecord record_;
  bool isSplit_ = false;
};

// Whether an nvcc that kflags did not start runs the command as one of its steps. The files of such
// a step have new names each time.
bool isStepOfNvcc(const Strings& words, const std::string& cacheFolder) {
  const auto isHostPart = [](const std::string& word) { return word.ends_with(".cudafe1.cpp"); };
  if (std::ranges::none_of(words, isHostPart)) return ForeignCommand(words).isChild();
  const std::string reason =
      "nvcc was started by its own path, and only its host compiler by a link";
  if (!cacheFolder.empty() && !isVariableOn("KFLAGS_DISABLE"))
    countLaunch(cacheFolder, Launched::kUnknownInputs, reason);
  explainLaunch(strf("ran {} unchanged: {}", words[0], reason));
  return true;
}

}  // namespace

int launch(const Strings& words, const std::string& cacheFolder) {
  const Strings real = withRealCompilers(words);
  if (!findProgram(real[0])) throw Error(strf("cannot find the program '{}'", words[0]));
  // The build may already have kflags before the compiler.
  if (real.size() > 1 && real[1] == "launch" && !isCompilerName(real[0])) becomeProcess(real);
  bypassCompilerLinks();
  try {
    const int exitCode = Launcher(LaunchedCommand(real), cacheFolder).run();
    throwIfInterrupted();
    return exitCode;
  } catch (const Interrupted&) {
    exitInterrupted();
  }
}

int launchFromLink(const std::string& link, const Strings& arguments,
                   const std::string& cacheFolder) {
  constexpr unsigned kDeepest = 16;
  const unsigned depth = launcherDepth();
  if (depth > kDeepest) {
    throw Error(strf("{} keeps being called by the compiler that it stands for", link),
                "give kflags's links a folder of their own");
  }
  // A compiler cache behind the links may have taken this link for the compiler.
  const std::optional<std::string> compiler = programBehindLink(
      link, [&](const std::string& path) { return depth > 0 && isCompilerCache(realPath(path)); });
  if (!compiler) {
    throw Error(strf("{} is a link to kflags, and PATH has no compiler of that name", link),
                "install the compiler, or remove the link");
  }
  Strings words = {*compiler};
  extend(words, arguments);
  if (depth == 0 && !isStepOfNvcc(words, cacheFolder)) return launch(words, cacheFolder);
  bypassCompilerLinks();
  becomeProcess(words);
}

}  // namespace kflags
