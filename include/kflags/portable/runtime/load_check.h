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

// As kflags_tables_differ, for every table of two modules.
KFLAGS_FUNCTION int kflags_modules_differ(const struct kflags_module* kflags_a,
                                          const struct kflags_module* kflags_b,
                                          const char** kflags_rows) {
  kflags_address kflags_theirs = 0;
  while ((kflags_theirs = kflags_noted_after(kflags_b, KFLAGS_GUARD_NOTE, kflags_theirs))) {
    kflags_address kflags_own = 0;
    while ((kflags_own = kflags_noted_after(kflags_a, KFLAGS_GUARD_NOTE, kflags_own))) {
      if (kflags_tables_differ(KFLAGS_POINTER(const char, kflags_own),
                               KFLAGS_POINTER(const char, kflags_theirs), kflags_rows))
        return 1;
    }
  }
  return 0;
}

KFLAGS_FUNCTION int kflags_check_against(struct kflags_module* kflags_other,
                                         kflags_address kflags_size, void* kflags_own) {
  const struct kflags_module* kflags_one = KFLAGS_POINTER(const struct kflags_module, kflags_own);
  const char* kflags_rows[2];
  if (!kflags_size || !kflags_modules_differ(kflags_one, kflags_other, kflags_rows) ||
      !kflags_are_linked(kflags_one, kflags_other))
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

KFLAGS_FUNCTION int kflags_module_holds(const struct kflags_module* kflags_in,
                                        const void* kflags_byte) {
  unsigned kflags_i;
  for (kflags_i = 0; kflags_i < kflags_in->kflags_count; ++kflags_i) {
    const struct kflags_segment* kflags_part = &kflags_in->kflags_segments[kflags_i];
    if (kflags_part->kflags_kind == 1 &&
        KFLAGS_ADDRESS(kflags_byte) - kflags_in->kflags_base - kflags_part->kflags_start <
            kflags_part->kflags_memory)
      return 1;
  }
  return 0;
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
