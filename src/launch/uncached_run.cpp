#include "uncached_run.h"

#include <cstdio>

#include "header_log.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/compilers.h"
#include "launched_link.h"
#include "precompiled_check.h"

namespace kflags {
namespace {

// Each check has to read the source again, and a pipe can be read only once.
void copyStandardInput(const std::string& path) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), stdin))
    text.append(buffer.data(), size);
  writeFile(path, text);
}

SourceCheck checkForcedHeaders(const LaunchedCommand& command) {
  const std::vector<DescribedHeader> headers = describedHeaders(command);
  SourceCheck check = checkPrecompiledHeaders(command, headers);
  if (!check.errors.empty() || !check.fault.empty()) return check;
  return checkSources(command, headers);
}

}  // namespace

UncachedResult runUncached(LaunchedCommand command, const Strings& words,
                           const std::function<void()>& onStart) {
  const std::vector<LaunchedSource> sources = launchedSources(command.parsed);
  if (sources.empty() || onlyPreprocesses(command.parsed)) {
    onStart();
    if (isLink(command)) return {runLink({words}, command)};
    becomeProcess(words);
  }

  // A command must not fail for want of a temporary folder, unless a check needs one.
  std::optional<TempFolder> scratch;
  Problems().attempt([&] { scratch.emplace(scratchParent()); });
  if (scratch && std::ranges::any_of(sources, &LaunchedSource::isStandardInput)) {
    command.inputCopy = *scratch / "input";
    copyStandardInput(command.inputCopy);
  }
  SourceCheck check = checkForcedHeaders(command);
  if (!check.errors.empty()) return {1, std::move(check.errors)};

  onStart();
  catchInterrupts();
  Command process{words};
  process.input = command.inputCopy;
  if (scratch) process.environment = headerLogVariables(command, scratch->path());
  // A source that does not compile cannot be checked either, and the compiler says best why.
  const int exitCode = isLink(command) ? runLink(process, command) : runAttached(process);
  if (exitCode != 0) return {exitCode};
  if (check.fault.empty() && scratch) {
    check = checkHeadersIncludedByHand(
        command, headersIncludedByHand(command, loggedHeaders(command, sources, scratch->path())));
  }
  return {0, errorsOf(std::move(check))};
}

}  // namespace kflags
