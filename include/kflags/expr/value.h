// The types of switches, and their values.
#pragma once

#include <array>
#include <limits>
#include <variant>

#include "kflags/support/diagnostics.h"

namespace kflags {

// Wide enough for both int64 and uint64, so no value wraps before it is checked.
__extension__ using Integer = __int128;

// A float is held as the double that equals it; an enum or a token as its text.
using Value = std::variant<bool, Integer, double, std::string>;

enum class Type {
  kFlag,
  kBool,
  kInt,
  kUint,
  kInt64,
  kUint64,
  kFloat,
  kDouble,
  kString,
  kEnum,
  kToken
};

inline constexpr std::array<std::string_view, 11> kTypeNames = {
    "flag", "bool", "int", "uint", "int64", "uint64", "float", "double", "string", "enum", "token"};

inline constexpr Integer kInt64Min = std::numeric_limits<int64_t>::min();
inline constexpr Integer kInt64Max = std::numeric_limits<int64_t>::max();
inline constexpr Integer kUint64Max = std::numeric_limits<uint64_t>::max();

constexpr std::string_view typeName(Type type) { return kTypeNames[static_cast<size_t>(type)]; }
constexpr bool isBoolean(Type type) { return type <= Type::kBool; }
constexpr bool isInteger(Type type) { return type >= Type::kInt && type <= Type::kUint64; }
constexpr bool isReal(Type type) { return type == Type::kFloat || type == Type::kDouble; }
constexpr bool isNumber(Type type) { return isInteger(type) || isReal(type); }
constexpr bool isText(Type type) { return type >= Type::kString; }

// Reads a value as people type it: `0x10`, `1.5f`, `ON`. Throws an Error at `where` if it is none,
// or is outside the type's range; `subject` names what the value is for.
Value parseValue(Type type, std::string_view text, Location where, std::string_view subject);

// Brings the result of an expression to `type`. Throws like parseValue.
Value convertValue(Type type, Value value, Location where, std::string_view subject);

// Exact, and the same in every locale; parseValue reads it back.
std::string valueText(Type type, const Value& value);

// As valueText, but a string is quoted, so that it fits on a line.
std::string shownValue(Type type, const Value& value);

}  // namespace kflags
