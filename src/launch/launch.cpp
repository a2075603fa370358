#include "kflags/launch/launch.h"

#include "cached_compile.h"
#include "header_order.h"
#include "precompiled_check.h"
#include "uncached_check.h"
#include "uncached_run.h"
#include "undefined_switches.h"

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

// A bad limit must not fail a compile, and must not let the cache grow without end either.
uint64_t usableCacheLimit() {
  try {
    return cacheLimit();
  } catch (const Error& failure) {
    if (explains())
      writeTo(Stream::kErr, strf("kflags: the cache has its default cap, as {}\n", failure.what()));
    return kDefaultCacheLimit;
  }
}

// Prints the errors, each once though several passes have found it, and returns the exit code.
int refuseCommand(const LaunchedCommand& command, const std::vector<Diagnostic>& errors) {
  removeOutputs(command);
  const ErrorFormat format =
      command.parsed.tool == Tool::kMsvc ? ErrorFormat::kMsvc : ErrorFormat::kGcc;
  Strings texts;
  for (const Diagnostic& error : errors) addOnce(texts, render(error, format, Color::kOff));
  writeTo(Stream::kErr, join(texts, ""));
  return 1;
}

int throughCache(const LaunchedCommand& command, const std::string& cacheFolder) {
  const Invocation invocation(command);
  if (const Strings precompiled = precompiledHeadersOf(command); !precompiled.empty())
    throw Uncacheable{Launched::kUnknownInputs, precompiled[0] + " is a precompiled header"};
  Store store(cacheFolder);
  catchInterrupts();
  auto cache = std::make_unique<Cache>(currentFolder(), store, invocation.source);
  const LaunchReport report = compileThroughCache(invocation, *cache);
  cache->save();
  // NOLINTNEXTLINE(bugprone-unused-return-value): the process ends, which frees the memory sooner.
  cache.release();

  countLaunch(cacheFolder, report.outcome);
  explain(invocation.source, report);
  Problems().attempt([&] { store.enforceLimit(usableCacheLimit()); });
  if (explains() && !store.fault().empty())
    writeTo(Stream::kErr, strf("kflags: the cache is not being filled: {}\n", store.fault()));
  return report.errors.empty() ? report.exitCode : refuseCommand(command, report.errors);
}

}  // namespace

int launch(const Strings& words, const std::string& cacheFolder) {
  const std::optional<std::string> program = findProgram(words[0]);
  if (!program) throw Error(strf("cannot find the program '{}'", words[0]));
  // The build may already have kflags before the compiler.
  if (words.size() > 1 && words[1] == "launch") becomeProcess(words);

  LaunchedCommand command(words);
  const std::optional<Strings> reordered = withConfigHeadersFirst(command);
  const Strings toRun = reordered ? command.withArguments(*reordered) : words;
  if (reordered) command = LaunchedCommand(toRun);
  if (const std::vector<Diagnostic> errors = findUndefinedSwitches(command); !errors.empty())
    return refuseCommand(command, errors);

  Uncacheable refusal{Launched::kFault, "there is no folder for a cache; set KFLAGS_CACHE_DIR"};
  try {
    if (!cacheFolder.empty()) return throughCache(command, cacheFolder);
  } catch (const Uncacheable& uncacheable) {
    refusal = uncacheable;
  } catch (const LacksDefinitions& lacking) {
    Strings arguments = dialectOf(command.backend).defines(lacking.macros);
    extend(arguments, command.parsed.words);
    return launch(command.withArguments(arguments), cacheFolder);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& failure) {
    refusal.reason = failure.what();
  }
  throwIfInterrupted();
  if (!cacheFolder.empty()) countLaunch(cacheFolder, refusal.outcome);
  const UncachedResult result = runUncached(command, toRun, [&] {
    if (!explains()) return;
    writeTo(Stream::kErr,
            strf("kflags: ran {} {}: {}\n", words[0],
                 reordered ? "with the switches first" : "unchanged", refusal.reason));
  });
  return result.errors.empty() ? result.exitCode : refuseCommand(command, result.errors);
}

}  // namespace kflags
