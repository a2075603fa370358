// Ends a process in which a program and a shared library that were linked together, or two such
// libraries, disagree on a switch. No linker compares these, and a library may be replaced later.
#include "kflags/portable/runtime/elf_modules.h"
#include "kflags/portable/runtime/guard_table.h"
#include "kflags/portable/runtime/pe_modules.h"

#ifndef KFLAGS_LOAD_CHECK
#define KFLAGS_LOAD_CHECK
#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(performance-no-int-to-ptr): notes give addresses as numbers.

// A module's different tables, in the order of their hashes. Null stands before the first and after
// the last. Each unit has a note, so most lead to a table that has been seen.
KFLAGS_FUNCTION const char* kflags_table_after(const struct kflags_module* kflags_in,
                                               const char* kflags_last) {
  const char* kflags_found = KFLAGS_NULL;
  kflags_address kflags_note = 0;
  while ((kflags_note = kflags_note_after(kflags_in, KFLAGS_GUARD_NOTE, kflags_note)) != 0) {
    const char* const kflags_table = kflags_noted(kflags_note);
    if (kflags_table == kflags_last || kflags_table == kflags_found) continue;
    if ((!kflags_last || kflags_compare_bytes(kflags_table, kflags_last, KFLAGS_TABLE_NAME) > 0) &&
        (!kflags_found || kflags_compare_bytes(kflags_table, kflags_found, KFLAGS_TABLE_NAME) < 0))
      kflags_found = kflags_table;
  }
  return kflags_found;
}

// As kflags_tables_differ, for every table of two modules.
KFLAGS_FUNCTION int kflags_modules_differ(const struct kflags_module* kflags_a,
                                          const struct kflags_module* kflags_b,
                                          const char** kflags_rows) {
  const char* kflags_theirs = KFLAGS_NULL;
  while ((kflags_theirs = kflags_table_after(kflags_b, kflags_theirs)) != KFLAGS_NULL) {
    const char* kflags_own = KFLAGS_NULL;
    while ((kflags_own = kflags_table_after(kflags_a, kflags_own)) != KFLAGS_NULL) {
      if (kflags_tables_differ(kflags_own, kflags_theirs, kflags_rows)) return 1;
    }
  }
  return 0;
}

// Names the switch of two rows, their values, and the modules that hold them.
KFLAGS_FUNCTION void kflags_refuse(const char* const* kflags_rows, const char* kflags_first_path,
                                   const char* kflags_second_path) {
  const char* kflags_texts[5];
  int kflags_lengths[5];
  int kflags_side;
  kflags_texts[0] = kflags_rows[0] + KFLAGS_ROW_NAME;
  kflags_lengths[0] = kflags_name_length(kflags_texts[0]);
  for (kflags_side = 0; kflags_side < 2; ++kflags_side) {
    const char* const kflags_path = kflags_side ? kflags_second_path : kflags_first_path;
    kflags_texts[2 * kflags_side + 1] = kflags_rows[kflags_side] + KFLAGS_ROW_VALUE;
    kflags_lengths[2 * kflags_side + 1] = kflags_value_length(kflags_rows[kflags_side]);
    kflags_texts[2 * kflags_side + 2] = *kflags_path ? kflags_path : "the program";
    kflags_lengths[2 * kflags_side + 2] = -1;
  }
  kflags_end_process(
      "kflags: %.*s is %.*s in %.*s, but %.*s in %.*s; build both with the same values\n",
      kflags_lengths, kflags_texts);
}

KFLAGS_FUNCTION int kflags_check_against(struct kflags_module* kflags_other,
                                         kflags_address kflags_size, void* kflags_own) {
  const struct kflags_module* kflags_one = KFLAGS_POINTER(const struct kflags_module, kflags_own);
  const char* kflags_rows[2];
  if (!kflags_size || !kflags_modules_differ(kflags_one, kflags_other, kflags_rows) ||
      !kflags_are_linked(kflags_rows[0], kflags_rows[1]))
    return 0;
  kflags_refuse(kflags_rows, kflags_one->kflags_path, kflags_other->kflags_path);
  return 1;
}

KFLAGS_FUNCTION int kflags_check_if_own(struct kflags_module* kflags_one,
                                        kflags_address kflags_size, void* kflags_own_byte) {
  if (!kflags_size || !kflags_module_holds(kflags_one, kflags_own_byte)) return 0;
  kflags_each_module(kflags_check_against, kflags_one);
  return 1;
}

// Every unit defines the state, and MinGW's linker has to merge those definitions. In C++ it does
// not merge a zero from GCC with one from clang, hence the 1. In C it warns under link-time
// optimisation of any but a common variable, which starts as 0.
#define KFLAGS_IS_CHECKED 2
extern KFLAGS_HIDDEN char kflags_load_state;
#if defined(_WIN32) && defined(__GNUC__) && !defined(__cplusplus)
__attribute__((__common__)) char kflags_load_state;
#else
KFLAGS_MERGED char kflags_load_state = 1;  // NOLINT(misc-definitions-in-headers): it is weak.
#endif

// Each unit calls this as its module loads, and the first call checks the whole module.
KFLAGS_FUNCTION void kflags_check_module(void) {
  if (kflags_load_state == KFLAGS_IS_CHECKED) return;
  kflags_load_state = KFLAGS_IS_CHECKED;
  kflags_each_module(kflags_check_if_own, &kflags_load_state);
}

// NOLINTEND(performance-no-int-to-ptr)
#ifdef __cplusplus
}
#endif
#endif
