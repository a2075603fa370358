// Which kinds of action come first in the queue.
#pragma once

#include "kflags/engine/action_queue.h"

namespace kflags {

// In order of priority. Quick steps, and steps that others wait for, come first. Stamps fill the
// cores as the last compiles end.
enum Stage { kProbing, kLookingUp, kLinking, kPrecompiling, kCompiling, kStamping };

inline std::function<ActionQueue::Rank()> atStage(Stage stage) {
  return [stage] { return ActionQueue::Rank{stage}; };
}

}  // namespace kflags
