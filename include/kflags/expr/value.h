// Values from text and from expressions, with errors that name their place.
#pragma once

#include "kflags/portable/types.h"
#include "kflags/support/diagnostics.h"

namespace kflags {

// Reads a value as people type it: `0x10`, `1.5f`, `ON`. Throws an Error at `where` if it is none,
// or is outside the type's range; `subject` names what the value is for.
Value parseValue(Type type, std::string_view text, Location where, std::string_view subject);

// Brings the result of an expression to `type`. Throws like parseValue.
Value convertValue(Type type, Value value, Location where, std::string_view subject);

// As valueText, but a string is quoted, so that it fits on a line.
std::string shownValue(Type type, const Value& value);

}  // namespace kflags
