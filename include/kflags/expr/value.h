// Parses and converts the values of switches, with errors that have a location.
#pragma once

#include "kflags/portable/types.h"
#include "kflags/support/diagnostics.h"

namespace kflags {

// Reads a value as people type it: `0x10`, `1.5f`, `ON`. Throws an Error at `where` if the text is
// malformed or out of the type's range. `subject` names the switch or option, for the message.
Value parseValue(Type type, std::string_view text, Location where, std::string_view subject);

// Converts the result of an expression to `type`. Throws like parseValue.
Value convertValue(Type type, Value value, Location where, std::string_view subject);

// As valueText, but a string is quoted, so that the value fits on one line.
std::string shownValue(Type type, const Value& value);

}  // namespace kflags
