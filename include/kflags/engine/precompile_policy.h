// Decides which precompiled headers pay, from the units that wait and from how the earlier ones
// ended. It only counts, and knows nothing of compilers.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "kflags/support/hash.h"

namespace kflags {

class PrecompilePolicy {
 public:
  // The keys of one unit's openings, as in a Lookup. The shortest comes first.
  using Openings = std::span<const Digest>;

  enum class Threshold { kPays, kNone };
  enum class Ending { kQuiet, kWarnedOrFailed, kReused };
  enum class Attempt { kMade, kTooSmall, kRefused };

  PrecompilePolicy(unsigned jobs, Threshold threshold) : jobs_(jobs), threshold_(threshold) {}

  // Each unit that may have to be compiled goes through these three, even if it has no opening.
  // expect() returns whether the unit should start early, to show soon whether a header will pay.
  bool expect(Openings unit);
  void start(Openings unit);
  void finish(Openings unit, Ending ending);

  // The opening of this unit that should be precompiled now, if any. settle() has to follow.
  std::optional<Digest> claim(Openings unit);
  void settle(const Digest& opening, Attempt attempt) { groupOf(opening).attempt = attempt; }

  // The units with this opening that have not started.
  size_t waitingFor(const Digest& opening) { return groupOf(opening).waiting; }

 private:
  // The units that have one opening.
  struct Group {
    size_t waiting = 0;
    size_t quiet = 0;
    size_t warnedOrFailed = 0;
    size_t reused = 0;
    bool isClaimed = false;
    std::optional<Attempt> attempt;
  };

  Group& groupOf(const Digest& opening) { return groups_[opening.low]; }
  [[nodiscard]] bool pays(const Group& group) const;

  size_t jobs_;
  Threshold threshold_;
  size_t waiting_ = 0;  // Of all units.
  std::unordered_map<uint64_t, Group> groups_;
};

}  // namespace kflags
