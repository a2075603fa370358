// Saves and loads a value with a checksum. A missing or damaged file loads as the default value.
#pragma once

#include "kflags/support/files.h"
#include "kflags/support/record.h"

namespace kflags {

template <typename T>
T loadState(const std::string& path) {
  const std::string bytes = tryReadFile(path).value_or("");
  std::string_view rest = bytes;
  Digest checksum;
  if (!decodeFrom(rest, checksum) || checksum != nameHash(rest)) return {};
  return decode<T>(rest).value_or(T());
}

template <typename T>
void saveState(const std::string& path, const T& value) {
  const std::string bytes = encode(value);
  writeFileIfChanged(path, encode(nameHash(bytes)) + bytes);
}

}  // namespace kflags
