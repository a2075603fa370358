#include "kflags/launch/launch.h"

#include "kflags/cache/probe_cache.h"
#include "launched_compile.h"

namespace kflags {
namespace {

bool explains() {
  const std::string value = environmentVariable("KFLAGS_EXPLAIN").value_or("");
  return !value.empty() && value != "0";
}

void explain(const std::string& source, const LaunchReport& report) {
  constexpr std::array kTiers = {"its names", "its directives", "its text"};
  if (!explains() || report.outcome == Launched::kFailed) return;
  writeTo(Stream::kErr, report.outcome <= Launched::kByText
                            ? strf("kflags: reused {}, by {}\n", source,
                                   kTiers[static_cast<size_t>(report.outcome)])
                            : strf("kflags: compiled {}: {}\n", source, report.reason));
}

int throughCache(const Strings& words, const std::string& cacheFolder, int64_t start) {
  const Invocation invocation(words);
  Store store(cacheFolder);
  ProbeCache probes(store);
  Toolchain toolchain(currentFolder(), probes);
  catchInterrupts();
  // A hit need not wait for the files' clock, but a compile of a file that is this new must.
  auto compile = std::make_unique<LaunchedCompile>(invocation, store, toolchain, fileClock());
  std::optional<LaunchReport> report = compile->reuse();
  if (!report) {
    const int64_t tick = tickAfter(start);
    // Its response files are read again, as they may have changed before that.
    const Invocation again(words);
    report = LaunchedCompile(again, store, toolchain, tick).run();
  }
  // NOLINTNEXTLINE(bugprone-unused-return-value): the process ends, which frees it sooner.
  compile.release();

  countLaunch(cacheFolder, report->outcome);
  explain(invocation.source, *report);
  Problems().attempt([&] { store.enforceLimit(cacheLimit()); });
  if (explains() && !store.fault().empty())
    writeTo(Stream::kErr, strf("kflags: the cache is not being filled: {}\n", store.fault()));
  return report->exitCode;
}

}  // namespace

int launch(const Strings& words, const std::string& cacheFolder) {
  const int64_t start = exactClock();
  const std::optional<std::string> program = findProgram(words[0]);
  if (!program) throw Error(strf("cannot find the program '{}'", words[0]));
  // The build may already have kflags before the compiler.
  if (words.size() > 1 && words[1] == "launch") becomeProcess(words);

  Uncacheable refusal{Launched::kFault, "there is no folder for a cache; set KFLAGS_CACHE_DIR"};
  try {
    if (!cacheFolder.empty()) return throughCache(words, cacheFolder, start);
  } catch (const Uncacheable& uncacheable) {
    refusal = uncacheable;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& failure) {
    refusal.reason = failure.what();
  }
  throwIfInterrupted();
  if (!cacheFolder.empty()) countLaunch(cacheFolder, refusal.outcome);
  if (explains())
    writeTo(Stream::kErr, strf("kflags: ran {} unchanged: {}\n", words[0], refusal.reason));
  becomeProcess(words);
}

}  // namespace kflags
