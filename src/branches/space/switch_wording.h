// Tests of switches, in the words of a manifest's expressions.
#pragma once

#include "space/slots.h"

namespace kflags {

// These refer to the slot. The second is for a slot that has a code of its own.
Question activityQuestion(const Slot& slot);
Question valueQuestion(const Slot& slot);

// `opposite` may be empty. `slots` are those that the comparison reads, and it is false wherever
// one of them is inactive.
Question comparisonQuestion(const Formula& holds, const std::string& text,
                            const std::string& opposite, const std::vector<const Slot*>& slots,
                            bool suitsManifest);

}  // namespace kflags
