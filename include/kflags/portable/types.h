// The types of switches, and their values.
#pragma once

#include <array>
#include <charconv>
#include <cstring>

#include "kflags/portable/characters.h"
#include "kflags/portable/value.h"

namespace kflags {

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

constexpr std::string_view typeName(Type type) { return kTypeNames[static_cast<size_t>(type)]; }
constexpr bool isBoolean(Type type) { return type <= Type::kBool; }
constexpr bool isInteger(Type type) { return type >= Type::kInt && type <= Type::kUint64; }
constexpr bool isReal(Type type) { return type == Type::kFloat || type == Type::kDouble; }
constexpr bool isNumber(Type type) { return isInteger(type) || isReal(type); }
constexpr bool isText(Type type) { return type >= Type::kString; }

// Signs and infinities go by their bits, as a program's -ffast-math assumes that they do not
// matter.
inline uint64_t bitsOf(double real) {
  uint64_t bits = 0;
  std::memcpy(&bits, &real, sizeof bits);
  return bits;
}

inline double fromBits(uint64_t bits) {
  const volatile uint64_t opaque = bits;
  bits = opaque;
  double real = 0;
  std::memcpy(&real, &bits, sizeof real);
  return real;
}

inline bool isFinite(double real) { return (bitsOf(real) >> 52 & 0x7ff) != 0x7ff; }
inline bool isZero(double real) { return bitsOf(real) << 1 == 0; }
inline bool hasMinus(double real) { return bitsOf(real) >> 63 != 0; }
inline double withOtherSign(double real) { return fromBits(bitsOf(real) ^ uint64_t{1} << 63); }

inline double roundedTo(Type type, double real) {
  return type == Type::kFloat ? static_cast<double>(static_cast<float>(real)) : real;
}

template <typename Real>
std::string realText(Real real) {
  std::array<char, 40> buffer{};
  char* const start = buffer.data();
  const std::string text(start, std::to_chars(start, start + buffer.size(), real).ptr);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

// Exact, and the same in every locale.
inline std::string valueText(Type type, const Value& value) {
  if (value.holdsBool()) return value.truth() ? "true" : "false";
  if (value.holdsInteger()) return value.integer().text();
  if (value.holdsText()) return value.text();
  return type == Type::kFloat ? realText(static_cast<float>(value.real())) : realText(value.real());
}

}  // namespace kflags
