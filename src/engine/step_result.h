// What became of a compile or a link.
#pragma once

#include "kflags/support/hash.h"

namespace kflags {

struct StepResult {
  enum class State { kPending, kReused, kRan, kFailed };

  State state = State::kPending;
  Digest content = {};        // Hash of the output; zero if a dry run cannot know it.
  bool isProven = true;       // The output stays right while no watched file changes.
  std::string reason = {};    // Why the step ran.
  std::string messages = {};  // If it failed, or if it is a compile and the request measures.
  bool isUnchecked = false;   // An OpenCL source that no compiler has seen.
  bool usedPrecompiled = false;

  [[nodiscard]] bool isMade() const { return state == State::kReused || state == State::kRan; }
};

}  // namespace kflags
