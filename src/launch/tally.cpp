// Each launch appends one byte to a file, so that none has to wait for another.
#include "kflags/launch/tally.h"

#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

std::string tallyPath(const std::string& cacheFolder) {
  return joinPath(cacheFolder, "kflags-launches-v1");
}

}  // namespace

void countLaunch(const std::string& cacheFolder, Launched outcome) {
  Problems().attempt(
      [&] { appendToFile(tallyPath(cacheFolder), std::string(1, static_cast<char>(outcome))); });
}

std::vector<LaunchCount> launchCounts(const std::string& cacheFolder) {
  std::vector<LaunchCount> counts = {
      {"hits", "names", "by names"},
      {"hits", "directives", "by directives"},
      {"hits", "text", "by text"},
      {"misses", "compiled", "compiled"},
      {"misses", "failed", "did not compile"},
      {"uncacheable", "no_compile", "link, preprocessing or query"},
      {"uncacheable", "several_sources", "several sources"},
      {"uncacheable", "language", "not C, C++, CUDA or HIP"},
      {"uncacheable", "option", "an option"},
      {"uncacheable", "inputs", "inputs that cannot be watched"},
      {"uncacheable", "fault", "a fault"},
  };
  for (const char byte : tryReadFile(tallyPath(cacheFolder)).value_or("")) {
    const auto outcome = static_cast<unsigned char>(byte);
    if (outcome < counts.size()) ++counts[outcome].count;
  }
  return counts;
}

void clearLaunchCounts(const std::string& cacheFolder) { removeEmpty(tallyPath(cacheFolder)); }

}  // namespace kflags
