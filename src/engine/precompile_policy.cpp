#include "kflags/engine/precompile_policy.h"

#include <algorithm>

namespace kflags {
namespace {

constexpr size_t kLeastSample = 2;
constexpr size_t kUnitsToPay = 8;

}  // namespace

bool PrecompilePolicy::expect(Openings unit) {
  ++waiting_;
  bool isSample = false;
  for (const Digest& opening : unit) {
    const size_t waiting = ++groupOf(opening).waiting;
    isSample = isSample || (waiting > kUnitsToPay && waiting <= kUnitsToPay + kLeastSample);
  }
  return isSample;
}

void PrecompilePolicy::start(Openings unit) {
  --waiting_;
  for (const Digest& opening : unit) --groupOf(opening).waiting;
}

void PrecompilePolicy::finish(Openings unit, Ending ending) {
  for (const Digest& opening : unit) {
    Group& group = groupOf(opening);
    ++(ending == Ending::kQuiet    ? group.quiet
       : ending == Ending::kReused ? group.reused
                                   : group.warnedOrFailed);
  }
}

// Making and checking a header takes about as long as parsing it five times. Meanwhile the other
// jobs use up some of the waiting units. The finished units tell what share of the rest will gain:
// a unit may still be reused by its text, and one that warns is compiled twice.
bool PrecompilePolicy::pays(const Group& group) const {
  constexpr size_t kUnitsOfEachJobMeanwhile = 4;
  constexpr size_t kGainsLostToAWarning = 3;
  if (threshold_ == Threshold::kNone) return true;
  const size_t lostGains = kGainsLostToAWarning * group.warnedOrFailed;
  if (group.quiet < kLeastSample + lostGains || group.waiting < kUnitsToPay) return false;
  const size_t usedUp = std::min(waiting_, kUnitsOfEachJobMeanwhile * (jobs_ - 1));
  const size_t left = group.waiting * (waiting_ - usedUp) / waiting_;
  const size_t finished = group.quiet + group.warnedOrFailed + group.reused;
  return left * (group.quiet - lostGains) / finished >= kUnitsToPay;
}

// A longer opening saves more in each unit, but fewer units have it. This takes the longest one
// that keeps three quarters of the units of the shortest one that pays.
std::optional<Digest> PrecompilePolicy::claim(Openings unit) {
  constexpr double kLeastShareKept = 0.75;
  constexpr int kMostRefusals = 2;  // Each attempt costs time.
  std::optional<Digest> chosen;
  size_t mostUnits = 0;
  int refusals = 0;
  for (const Digest& opening : unit) {
    const Group& group = groupOf(opening);
    if (group.attempt == Attempt::kTooSmall) {  // So are the shorter ones.
      chosen.reset();
      mostUnits = 0;
    } else if (group.attempt == Attempt::kRefused) {  // The longer ones have the same obstacle.
      if (++refusals == kMostRefusals) return std::nullopt;
    } else if (group.isClaimed) {  // The unit has a header, or soon will.
      return std::nullopt;
    } else if (refusals == 0 && pays(group) &&
               static_cast<double>(group.waiting) >=
                   kLeastShareKept * static_cast<double>(mostUnits)) {
      mostUnits = std::max(mostUnits, group.waiting);
      chosen = opening;
    }
  }
  if (chosen) groupOf(*chosen).isClaimed = true;
  return chosen;
}

}  // namespace kflags
