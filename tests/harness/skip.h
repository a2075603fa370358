// Lets a test say that this machine lacks something that the test needs.
#pragma once

#include <cstdio>

namespace kflags {

// The exit code of a run in which a test was skipped and no check failed.
constexpr int kSkippedExitCode = 77;

inline bool anyTestWasSkipped = false;

// The test goes on after this call, and still fails if one of its checks does.
inline void markSkipped(const char* reason) {
  std::printf("SKIPPED: %s\n", reason);
  anyTestWasSkipped = true;
}

}  // namespace kflags
