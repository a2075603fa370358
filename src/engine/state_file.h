// A value in a file of a variant's folder. One that is missing or damaged reads as empty.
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
