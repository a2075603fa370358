// How a program tells `kflags sweep` which values it has really taken.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "kflags/portable/literals.h"

namespace kflags::runtime {

// Names a file, which gets a line for each set of values: the manifest's name, and then these
// words.
inline constexpr const char* kReceiptVariable = "KFLAGS_RECEIPT";

inline std::string receiptWord(const std::string& name, Type type, bool isActive,
                               const Value& value) {
  return joined(' ', name, '=', isActive ? checksumOf(valueText(type, value), 16) : "", ';');
}

inline void writeReceipt(const char* path, const std::string& line) {
  static std::mutex mutex;
  static std::string last;
  const std::lock_guard<std::mutex> lock(mutex);
  std::FILE* file = line != last ? std::fopen(path, "ab") : nullptr;
  if (file == nullptr) return;
  std::fputs((line + '\n').c_str(), file);
  std::fclose(file);
  last = line;
}

}  // namespace kflags::runtime
