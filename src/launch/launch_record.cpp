#include "launch_record.h"

#include <utility>

#include "kflags/support/console.h"
#include "kflags/support/files.h"
#include "kflags/support/json.h"
#include "kflags/support/process.h"
#include "launched_sources.h"
#include "reason_kinds.h"

namespace kflags {
namespace {

const char* loggedOutcome(std::optional<Launched> outcome) {
  if (!outcome) return "disabled";
  if (isHit(*outcome)) return "hit";
  if (*outcome == Launched::kFailed) return "failed";
  return *outcome == Launched::kCompiled ? "miss" : "uncacheable";
}

}  // namespace

bool isVariableOn(const char* name) {
  const std::string value = environmentVariable(name).value_or("");
  return !value.empty() && value != "0";
}

void explainLaunch(const std::string& sentence) {
  if (isVariableOn("KFLAGS_EXPLAIN")) writeTo(Stream::kErr, strf("kflags: {}\n", sentence));
}

LaunchRecord::LaunchRecord(LaunchedCommand asGiven, std::string cacheFolder)
    : command_(std::move(asGiven)), cacheFolder_(std::move(cacheFolder)) {}

void LaunchRecord::count(Launched outcome, const std::string& reason, const std::string& source) {
  if (!cacheFolder_.empty())
    countLaunch(cacheFolder_, outcome, kindOfReason(outcome, reason, source));
  if (worst_ && *worst_ >= outcome) return;
  worst_ = outcome;
  reason_ = reason;
}

// src/import/launch_log.cpp reads these lines.
void LaunchRecord::log() {
  const std::string path = environmentVariable("KFLAGS_LOG").value_or("");
  if (path.empty() || std::exchange(isLogged_, true)) return;
  try {
    constexpr JsonWriter::Layout kOneLine = JsonWriter::Layout::kOneLine;
    JsonWriter json;
    json.object(kOneLine).key("version").number(1).key("folder").string(currentFolder());
    json.key("arguments").strings(command_.withArguments(command_.parsed.words), kOneLine);
    json.key("sources").array(kOneLine);
    for (const LaunchedSource& source : launchedSources(command_.parsed)) json.string(source.path);
    json.end().key("outcome").string(loggedOutcome(worst_)).key("reason").string(reason_);
    appendToFile(slashedPath(path), json.finish());
  } catch (const std::exception& failure) {
    explainLaunch(strf("the command is not in the log: {}", failure.what()));
  }
}

}  // namespace kflags
