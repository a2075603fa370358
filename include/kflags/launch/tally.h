// What became of the commands that `kflags launch` was given with one cache.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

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

inline bool isHit(Launched outcome) { return outcome <= Launched::kByText; }

struct OutcomeNames {
  std::string_view group;  // "hits", "misses" or "uncacheable".
  std::string_view key;
  std::string_view label;
};

const OutcomeNames& namesOf(Launched outcome);

struct LaunchCount : OutcomeNames {
  uint64_t count = 0;
};

struct ReasonCount {
  std::string_view group;
  std::string reason;
  uint64_t count = 0;
};

struct Tally {
  std::vector<LaunchCount> outcomes;  // One for each.
  std::vector<ReasonCount> reasons;   // The most frequent first.
};

// `reason` is empty for a hit, and should name no file. Never throws.
void countLaunch(const std::string& cacheFolder, Launched outcome, const std::string& reason);
Tally readTally(const std::string& cacheFolder);
void clearTally(const std::string& cacheFolder);

}  // namespace kflags
