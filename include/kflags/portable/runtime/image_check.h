// Compares the guard's table in a PTX file, a cubin or a plugin with the program's own. C++11.
#include "kflags/portable/runtime/guard_table.h"

#ifndef KFLAGS_IMAGE_CHECK
#define KFLAGS_IMAGE_CHECK
#include <stdexcept>
#include <string>

// PTX spells an array of characters as a list of numbers. This gives all such lists as text.
inline std::string kflags_spelt_arrays(const std::string& kflags_ptx) {
  std::string kflags_text;
  for (size_t kflags_at = 0;
       (kflags_at = kflags_ptx.find("= {75, 70, 76,", kflags_at)) != std::string::npos;) {
    int kflags_byte = 0;
    for (kflags_at += 3; kflags_at < kflags_ptx.size() && kflags_ptx[kflags_at - 1] != '}';
         ++kflags_at) {
      const char kflags_next = kflags_ptx[kflags_at];
      if (kflags_next >= '0' && kflags_next <= '9')
        kflags_byte = (kflags_byte * 10 + kflags_next - '0') % 256;
      if (kflags_next != ',' && kflags_next != '}') continue;
      kflags_text += static_cast<char>(kflags_byte);
      kflags_byte = 0;
    }
    kflags_text += '\n';
  }
  return kflags_text;
}

// The names in a table, one after another; empty if the table is cut off.
inline std::string kflags_names_in(const std::string& kflags_table) {
  std::string kflags_names = ";";
  size_t kflags_at = kflags_table.find(';');
  while (kflags_at != std::string::npos && kflags_table[kflags_at + 1] != ';') {
    const size_t kflags_name = kflags_at + 1 + KFLAGS_ROW_NAME;
    kflags_at = kflags_table.find(';', kflags_name);
    if (kflags_at != std::string::npos)
      kflags_names += kflags_table.substr(kflags_name, kflags_at + 1 - kflags_name);
  }
  return kflags_at != std::string::npos ? kflags_names : "";
}

inline std::string kflags_value_in(const char* kflags_row) {
  return {kflags_row + KFLAGS_ROW_VALUE, static_cast<size_t>(kflags_value_length(kflags_row))};
}

inline void kflags_check_image(const std::string& kflags_own, std::string kflags_image,
                               const std::string& kflags_called) {
  const std::string kflags_marker = kflags_own.substr(0, KFLAGS_TABLE_HASH);
  const std::string kflags_manifest =
      kflags_own.substr(KFLAGS_TABLE_NAME, kflags_own.find(';') + 1 - KFLAGS_TABLE_NAME);
  const std::string kflags_line_ends("\0\r\n", 3);
  bool kflags_is_found = false;
  kflags_image += '\n' + kflags_spelt_arrays(kflags_image);
  for (size_t kflags_at = 0;
       (kflags_at = kflags_image.find(kflags_marker, kflags_at)) != std::string::npos;
       ++kflags_at) {
    const std::string kflags_table = kflags_image.substr(
        kflags_at, kflags_image.find_first_of(kflags_line_ends, kflags_at) - kflags_at);
    if (kflags_table.find(kflags_manifest, KFLAGS_TABLE_NAME) != KFLAGS_TABLE_NAME ||
        kflags_table.find(';') < KFLAGS_TABLE_NAME || kflags_names_in(kflags_table).empty())
      continue;
    kflags_is_found = true;
    const char* kflags_rows[2] = {};
    if (kflags_tables_differ(kflags_own.c_str(), kflags_table.c_str(), kflags_rows) != 0) {
      const char* const kflags_name = kflags_rows[0] + KFLAGS_ROW_NAME;
      throw std::runtime_error(
          std::string(kflags_name, kflags_name + kflags_name_length(kflags_name)) + " is " +
          kflags_value_in(kflags_rows[0]) + " in this program, but " +
          kflags_value_in(kflags_rows[1]) + " in " + kflags_called);
    }
    if (kflags_names_in(kflags_table) != kflags_names_in(kflags_own))
      throw std::runtime_error(kflags_called + " was built with other switches than this program");
  }
  if (!kflags_is_found) {
    throw std::runtime_error(kflags_called +
                             " does not record its switches; build it with kflags, or have its "
                             "source include the image header");
  }
}
#endif
