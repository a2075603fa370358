// A tier is one way to prove that an earlier compile's object is right for a unit as it is now.
#pragma once

#include "unit/index_search.h"

namespace kflags {

class Tier {
 public:
  virtual ~Tier() = default;

  [[nodiscard]] virtual TierKind kind() const = 0;

  // Offers the search each record whose proof the unit has too. Returns whether one was taken.
  virtual bool find(IndexSearch& search) const = 0;

  // Gives a new record this tier's proof, if `unit` has what that is made of.
  virtual void prove(IndexSearch& search, const UnitState& unit, const std::string& messages,
                     CompileRecord& record) const = 0;
};

// No file has changed, and the unit reads no symbol that has. The first tier goes by what earlier
// scans have found. The second scans the files again, as it must once a symbol has come or gone.
const Tier& namesTier();
const Tier& rescanningNamesTier();

// The same lines are active, and their macros mean the same.
const Tier& directiveTier();

// The preprocessor gives the same text and messages. It finds nothing until the search has those.
// It also takes the records of commands that have other -I or -D options.
const Tier& textTier();

// In the order in which they are asked, the cheapest first.
inline std::array<const Tier*, 4> allTiers() {
  return {&namesTier(), &directiveTier(), &rescanningNamesTier(), &textTier()};
}

}  // namespace kflags
