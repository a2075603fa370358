// The program and the shared libraries of a process, here called modules: the ELF notes that kflags
// has put into each, and which of them were linked together.
//
// Notes lead to hidden data. An exported symbol would not do, since a version script, -Bsymbolic or
// dlopen would silently give a module its own.
#include "kflags/portable/runtime/c_dialect.h"

#if !defined(KFLAGS_ELF_MODULES) && !defined(_WIN32)
#define KFLAGS_ELF_MODULES
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpadded"
#pragma GCC diagnostic ignored "-Walloca"
#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(performance-no-int-to-ptr): the loader's tables hold addresses as numbers.

// The types of the notes. The first field of each is the distance to what it stands for.
#define KFLAGS_STORE_NOTE 0x6b660001U
#define KFLAGS_GUARD_NOTE 0x6b660002U

// A program header. Its `kflags_kind` is 1 for loaded bytes, 2 for the dynamic table, 4 for notes.
struct kflags_segment {
  unsigned kflags_kind;
  kflags_address kflags_offset, kflags_start, kflags_physical, kflags_bytes, kflags_memory;
  kflags_address kflags_rest[sizeof(void*) == 8 ? 1 : 2];
};

// The start of dl_phdr_info. The program's own path is empty.
struct kflags_module {
  kflags_address kflags_base;
  const char* kflags_path;
  const struct kflags_segment* kflags_segments;
  unsigned short kflags_count;
};

int kflags_each_module(int (*)(struct kflags_module*, kflags_address, void*),
                       void*) __asm__("dl_iterate_phdr");

// A note has two sizes, a type and a name before its fields. Of the notes of one type, this returns
// the lowest address above `kflags_after` that one leads to, or else 0.
KFLAGS_FUNCTION kflags_address kflags_noted_after(const struct kflags_module* kflags_in,
                                                  unsigned kflags_type,
                                                  kflags_address kflags_after) {
  kflags_address kflags_found = 0;
  unsigned kflags_i;
  for (kflags_i = 0; kflags_i < kflags_in->kflags_count; ++kflags_i) {
    const struct kflags_segment* kflags_part = &kflags_in->kflags_segments[kflags_i];
    kflags_address kflags_at = kflags_in->kflags_base + kflags_part->kflags_start;
    const kflags_address kflags_end = kflags_at + kflags_part->kflags_memory;
    while (kflags_part->kflags_kind == 4 && kflags_at + 24 <= kflags_end) {
      const unsigned* const kflags_note = KFLAGS_POINTER(const unsigned, kflags_at);
      if (kflags_note[0] == 7 && kflags_note[2] == kflags_type) {
        const kflags_address kflags_to =
            KFLAGS_ADDRESS(KFLAGS_POINTER(char, kflags_at + 20) + KFLAGS_READ(int, kflags_at + 20));
        if (kflags_to > kflags_after && (!kflags_found || kflags_to < kflags_found))
          kflags_found = kflags_to;
      }
      kflags_at += 12 + (kflags_note[0] + 3) / 4 * 4 + (kflags_note[1] + 3) / 4 * 4;
    }
  }
  return kflags_found;
}

// The string of an entry of the dynamic table, of those with one tag; null past the last.
KFLAGS_FUNCTION const char* kflags_dynamic_string(const struct kflags_module* kflags_in,
                                                  kflags_address kflags_tag,
                                                  unsigned kflags_index) {
  kflags_address kflags_strings = 0;
  kflags_address kflags_offset = 0;
  unsigned kflags_i;
  for (kflags_i = 0; kflags_i < kflags_in->kflags_count; ++kflags_i) {
    const struct kflags_segment* kflags_part = &kflags_in->kflags_segments[kflags_i];
    const kflags_address* kflags_entry =
        KFLAGS_POINTER(const kflags_address, kflags_in->kflags_base + kflags_part->kflags_start);
    for (; kflags_part->kflags_kind == 2 && kflags_entry[0]; kflags_entry += 2) {
      if (kflags_entry[0] == 5) kflags_strings = kflags_entry[1];  // DT_STRTAB
      if (kflags_entry[0] == kflags_tag && kflags_index-- == 0) kflags_offset = kflags_entry[1];
    }
  }
  // glibc has relocated that address, unless the table is read-only.
  if (kflags_strings < kflags_in->kflags_base) kflags_strings += kflags_in->kflags_base;
  return kflags_offset ? KFLAGS_POINTER(const char, kflags_strings + kflags_offset) : KFLAGS_NULL;
}

struct kflags_listed_module {
  struct kflags_module kflags_is;
  const char* kflags_name;  // By which other modules ask for it.
  int kflags_needs;         // A bit for each of two modules that it is, or needs.
};

struct kflags_module_list {
  struct kflags_listed_module* kflags_all;
  unsigned kflags_count, kflags_room;
};

KFLAGS_FUNCTION int kflags_list_module(struct kflags_module* kflags_one, kflags_address kflags_size,
                                       void* kflags_to) {
  struct kflags_module_list* const kflags_list =
      KFLAGS_POINTER(struct kflags_module_list, kflags_to);
  if (kflags_size && kflags_list->kflags_count < kflags_list->kflags_room) {
    struct kflags_listed_module* kflags_new = &kflags_list->kflags_all[kflags_list->kflags_count];
    const char* const kflags_slash = __builtin_strrchr(kflags_one->kflags_path, '/');
    kflags_new->kflags_is = *kflags_one;
    kflags_new->kflags_name = kflags_dynamic_string(kflags_one, 14, 0);  // DT_SONAME
    if (!kflags_new->kflags_name)
      kflags_new->kflags_name = kflags_slash ? kflags_slash + 1 : kflags_one->kflags_path;
  }
  ++kflags_list->kflags_count;
  return 0;
}

// Whether one link brought two modules together: one needs the other, or a third needs both,
// however indirectly. The caller is within kflags_each_module, so the list cannot change.
KFLAGS_FUNCTION int kflags_are_linked(const struct kflags_module* kflags_a,
                                      const struct kflags_module* kflags_b) {
  struct kflags_module_list kflags_list = {KFLAGS_NULL, 0, 0};
  struct kflags_listed_module *kflags_user, *kflags_used, *kflags_end;
  int kflags_has_grown = 1;
  kflags_each_module(kflags_list_module, &kflags_list);
  kflags_list.kflags_room = kflags_list.kflags_count;
  kflags_list.kflags_count = 0;
  kflags_user = kflags_list.kflags_all = KFLAGS_POINTER(
      struct kflags_listed_module, __builtin_alloca(kflags_list.kflags_room * sizeof *kflags_user));
  kflags_each_module(kflags_list_module, &kflags_list);
  for (kflags_end = kflags_user + kflags_list.kflags_room; kflags_user < kflags_end;
       ++kflags_user) {
    const struct kflags_segment* const kflags_own = kflags_user->kflags_is.kflags_segments;
    kflags_user->kflags_needs = (kflags_own == kflags_a->kflags_segments ? 1 : 0) |
                                (kflags_own == kflags_b->kflags_segments ? 2 : 0);
  }
  while (kflags_has_grown) {
    kflags_has_grown = 0;
    for (kflags_user = kflags_list.kflags_all; kflags_user < kflags_end; ++kflags_user) {
      const char* kflags_name;
      unsigned kflags_i = 0;
      // For each DT_NEEDED, the loader has taken the first module of that name.
      while ((kflags_name = kflags_dynamic_string(&kflags_user->kflags_is, 1, kflags_i++))) {
        for (kflags_used = kflags_list.kflags_all; kflags_used < kflags_end; ++kflags_used) {
          if (__builtin_strcmp(kflags_name, kflags_used->kflags_name) != 0 &&
              __builtin_strcmp(kflags_name, kflags_used->kflags_is.kflags_path) != 0)
            continue;
          kflags_has_grown |= kflags_used->kflags_needs & ~kflags_user->kflags_needs;
          kflags_user->kflags_needs |= kflags_used->kflags_needs;
          break;
        }
      }
      if (kflags_user->kflags_needs == 3) return 1;
    }
  }
  return 0;
}

// NOLINTEND(performance-no-int-to-ptr)
#ifdef __cplusplus
}
#endif
#pragma GCC diagnostic pop
#endif
