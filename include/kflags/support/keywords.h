// The words that C++ reserves.
#pragma once

#include <string_view>

namespace kflags {

// With `defined`, and the operators' names such as `and`.
bool isCxxKeyword(std::string_view name);

}  // namespace kflags
