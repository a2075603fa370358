// The guard's table, which is the text in which a built file records its values. Files of different
// releases meet, so its form never changes:
//
//   KFLAGS-GUARD:<16 digits of a hash of the rest>:<manifest>;<row><row>...;
//
// A row has 8 digits of the value's hash, 24 characters that show the value, the switch's name and
// a semicolon. The rows are in the order of their names and semicolons.
#include "kflags/portable/runtime/c_dialect.h"

#ifndef KFLAGS_GUARD_TABLE
#define KFLAGS_GUARD_TABLE
#ifdef __cplusplus
extern "C" {
#endif

// Where each part starts, in a table and in a row.
#define KFLAGS_TABLE_HASH 13
#define KFLAGS_TABLE_NAME 30
#define KFLAGS_ROW_VALUE 8
#define KFLAGS_ROW_NAME 32

// The length of a name.
KFLAGS_FUNCTION int kflags_name_length(const char* kflags_name) {
  int kflags_length = 0;
  while (kflags_name[kflags_length] != ';') ++kflags_length;
  return kflags_length;
}

// The length of a row's value, without the spaces after it.
KFLAGS_FUNCTION int kflags_value_length(const char* kflags_row) {
  int kflags_end = KFLAGS_ROW_NAME;
  while (kflags_end > KFLAGS_ROW_VALUE && kflags_row[kflags_end - 1] == ' ') --kflags_end;
  return kflags_end - KFLAGS_ROW_VALUE;
}

KFLAGS_FUNCTION int kflags_compare_bytes(const char* kflags_a, const char* kflags_b,
                                         int kflags_count) {
  int kflags_i = 0;
  while (kflags_i < kflags_count - 1 && kflags_a[kflags_i] == kflags_b[kflags_i]) ++kflags_i;
  return kflags_a[kflags_i] - kflags_b[kflags_i];
}

// Whether two tables of one manifest give a switch different values. If so, `kflags_rows` gets the
// first such switch's row in each. A switch that only one of them has does not count.
KFLAGS_FUNCTION int kflags_tables_differ(const char* kflags_a, const char* kflags_b,
                                         const char** kflags_rows) {
  const int kflags_size = kflags_name_length(kflags_a + KFLAGS_TABLE_NAME) + 1;
  if (kflags_compare_bytes(kflags_a, kflags_b, KFLAGS_TABLE_NAME) == 0) return 0;
  kflags_a += KFLAGS_TABLE_NAME;
  kflags_b += KFLAGS_TABLE_NAME;
  if (kflags_compare_bytes(kflags_a, kflags_b, kflags_size) != 0) return 0;
  kflags_a += kflags_size;
  kflags_b += kflags_size;
  while (*kflags_a != ';' && *kflags_b != ';') {
    const int kflags_length = kflags_name_length(kflags_a + KFLAGS_ROW_NAME) + 1;
    const int kflags_order =
        kflags_compare_bytes(kflags_a + KFLAGS_ROW_NAME, kflags_b + KFLAGS_ROW_NAME, kflags_length);
    if (kflags_order == 0 && kflags_compare_bytes(kflags_a, kflags_b, KFLAGS_ROW_VALUE) != 0) {
      kflags_rows[0] = kflags_a;
      kflags_rows[1] = kflags_b;
      return 1;
    }
    if (kflags_order <= 0) kflags_a += KFLAGS_ROW_NAME + kflags_length;
    if (kflags_order >= 0)
      kflags_b += KFLAGS_ROW_NAME + kflags_name_length(kflags_b + KFLAGS_ROW_NAME) + 1;
  }
  return 0;
}

#ifdef __cplusplus
}
#endif
#endif
