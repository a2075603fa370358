// A compact, unambiguous encoding of values: for keys, and for files that may be thrown away.
// A struct takes part through a member `static auto fields(auto& self)` that ties its members.
//
// Integers are little-endian, and have the width of their type. A string or a list starts with its
// length in 64 bits. A struct is its members in order, with no padding.
#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <tuple>
#include <type_traits>

#include "kflags/support/hash.h"

namespace kflags {

static_assert(
    std::endian::native == std::endian::little && sizeof(size_t) == sizeof(uint64_t),
    "integers are copied as they lie in memory, so this machine would encode them differently");

template <typename T>
concept PlainBytes = std::has_unique_object_representations_v<T> && !std::is_pointer_v<T> &&
                     !std::is_convertible_v<T, std::string_view>;

template <typename T>
concept PlainList = PlainBytes<typename T::value_type> && requires(T list) {
  list.data();
};

template <typename T>
void encodeTo(std::string& out, const T& value) {
  if constexpr (PlainBytes<T>) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    const std::string_view text = value;
    encodeTo(out, uint64_t{text.size()});
    out += text;
  } else if constexpr (requires { T::fields(value); }) {
    std::apply([&](const auto&... field) { (encodeTo(out, field), ...); }, T::fields(value));
  } else if constexpr (PlainList<T>) {
    encodeTo(out, uint64_t{value.size()});
    out.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
  } else {
    encodeTo(out, uint64_t{value.size()});
    for (const auto& item : value) encodeTo(out, item);
  }
}

// Takes a value from the front of `in`; false if `in` is too short.
template <typename T>
bool decodeFrom(std::string_view& in, T& value) {
  if constexpr (PlainBytes<T>) {
    if (in.size() < sizeof value) return false;
    std::memcpy(static_cast<void*>(&value), in.data(), sizeof value);
    in.remove_prefix(sizeof value);
    return true;
  } else if constexpr (requires { T::fields(value); }) {
    return std::apply([&](auto&... field) { return (decodeFrom(in, field) && ...); },
                      T::fields(value));
  } else {
    uint64_t size = 0;
    if (!decodeFrom(in, size) || size > in.size()) return false;
    if constexpr (PlainList<T>) {
      const size_t bytes = size * sizeof value[0];
      if (bytes > in.size()) return false;
      value.resize(size);
      in.copy(reinterpret_cast<char*>(value.data()), bytes);
      in.remove_prefix(bytes);
      return true;
    } else {
      value.resize(size);
      return std::all_of(value.begin(), value.end(),
                         [&](auto& item) { return decodeFrom(in, item); });
    }
  }
}

template <typename... T>
std::string encode(const T&... values) {
  std::string out;
  (encodeTo(out, values), ...);
  return out;
}

template <typename T>
std::optional<T> decode(std::string_view in) {
  T value{};
  if (!decodeFrom(in, value) || !in.empty()) return std::nullopt;
  return value;
}

template <typename... T>
Digest digestOf(const T&... values) {
  return hashOf(encode(values...));
}

}  // namespace kflags
