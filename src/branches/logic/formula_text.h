// Writes a formula as a short expression.
#pragma once

#include "kflags/branches/vocabulary.h"

namespace kflags {

// The expression equals the formula wherever `care` holds, and asks only the given questions. Of
// two questions that would serve alike, it asks the later. Nothing if there is no short expression.
std::optional<std::string> formulaText(const Formula& formula, const Formula& care,
                                       const std::vector<const Question*>& questions,
                                       Question::Wording wording);

}  // namespace kflags
