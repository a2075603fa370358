// What became of the commands that `kflags launch` was given with one cache.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// The numbers are stored, so a new one goes last.
enum class Launched : char {
  kByNames,
  kByDirectives,
  kByText,
  kCompiled,
  kFailed,
  kNoCompile,
  kSeveralSources,
  kOtherLanguage,
  kOption,
  kUnknownInputs,
  kFault,
};

struct LaunchCount {
  std::string_view group;  // "hits", "misses" or "uncacheable".
  std::string_view key;
  std::string_view label;
  uint64_t count = 0;
};

void countLaunch(const std::string& cacheFolder, Launched outcome);     // Never throws.
std::vector<LaunchCount> launchCounts(const std::string& cacheFolder);  // One for each outcome.
void clearLaunchCounts(const std::string& cacheFolder);

}  // namespace kflags
