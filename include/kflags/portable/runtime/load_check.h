// Ends a process in which a program and a shared library that were linked together, or two such
// libraries, disagree on a switch. No linker compares these, and a library may be replaced later.
#include "kflags/portable/runtime/elf_modules.h"
#include "kflags/portable/runtime/guard_table.h"

#if !defined(KFLAGS_LOAD_CHECK) && !defined(_WIN32)
#define KFLAGS_LOAD_CHECK
#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(performance-no-int-to-ptr): notes give addresses as numbers.

int kflags_print(int, const char*, ...) __asm__("dprintf");
void kflags_exit(int) __asm__("_exit");

// A module's different tables, in the order of their hashes. Null stands before the first and after
// the last. Each unit has a note, so most lead to a table that has been seen.
KFLAGS_FUNCTION const char* kflags_table_after(const struct kflags_module* kflags_in,
                                               const char* kflags_last) {
  const char* kflags_found = KFLAGS_NULL;
  kflags_address kflags_note = 0;
  while ((kflags_note = kflags_note_after(kflags_in, KFLAGS_GUARD_NOTE, kflags_note))) {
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
  while ((kflags_theirs = kflags_table_after(kflags_b, kflags_theirs))) {
    const char* kflags_own = KFLAGS_NULL;
    while ((kflags_own = kflags_table_after(kflags_a, kflags_own))) {
      if (kflags_tables_differ(kflags_own, kflags_theirs, kflags_rows)) return 1;
    }
  }
  return 0;
}

KFLAGS_FUNCTION int kflags_check_against(struct kflags_module* kflags_other,
                                         kflags_address kflags_size, void* kflags_own) {
  const struct kflags_module* kflags_one = KFLAGS_POINTER(const struct kflags_module, kflags_own);
  const char* kflags_rows[2];
  if (!kflags_size || !kflags_modules_differ(kflags_one, kflags_other, kflags_rows) ||
      !kflags_are_linked(kflags_rows[0], kflags_rows[1]))
    return 0;
  kflags_print(2, "kflags: %.*s is %.*s in %s, but %.*s in %s; build both with the same values\n",
               kflags_name_length(kflags_rows[0] + KFLAGS_ROW_NAME),
               kflags_rows[0] + KFLAGS_ROW_NAME, kflags_value_length(kflags_rows[0]),
               kflags_rows[0] + KFLAGS_ROW_VALUE,
               *kflags_one->kflags_path ? kflags_one->kflags_path : "the program",
               kflags_value_length(kflags_rows[1]), kflags_rows[1] + KFLAGS_ROW_VALUE,
               *kflags_other->kflags_path ? kflags_other->kflags_path : "the program");
  kflags_exit(127);  // As the loader does when a symbol is missing.
  return 1;
}

KFLAGS_FUNCTION int kflags_check_if_own(struct kflags_module* kflags_one,
                                        kflags_address kflags_size, void* kflags_own_byte) {
  if (!kflags_size || !kflags_module_holds(kflags_one, kflags_own_byte)) return 0;
  kflags_each_module(kflags_check_against, kflags_one);
  return 1;
}

extern KFLAGS_HIDDEN char kflags_is_checked;
KFLAGS_MERGED char kflags_is_checked = 0;  // NOLINT(misc-definitions-in-headers): it is weak.

// Each unit calls this as its module loads, and the first call checks the whole module.
KFLAGS_FUNCTION void kflags_check_module(void) {
  if (kflags_is_checked) return;
  kflags_is_checked = 1;
  kflags_each_module(kflags_check_if_own, &kflags_is_checked);
}

// NOLINTEND(performance-no-int-to-ptr)
#ifdef __cplusplus
}
#endif
#endif
