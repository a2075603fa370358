// A variant as text for people.
#pragma once

#include "kflags/emit/files.h"
#include "kflags/support/console.h"

namespace kflags {

std::string showVariant(const Variant& variant, Color color);

// One switch: what it becomes, every layer that set it, and what depends on it.
std::string showSwitch(const Definitions& definitions, size_t index, Color color);
std::string showSwitchJson(const Definitions& definitions, size_t index);

}  // namespace kflags
