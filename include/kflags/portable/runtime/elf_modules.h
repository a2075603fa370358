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
#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(performance-no-int-to-ptr): the loader's tables hold addresses as numbers.

// The types of the notes. The first field of each is the distance to what it stands for.
#define KFLAGS_STORE_NOTE 0x6b660001U
#define KFLAGS_GUARD_NOTE 0x6b660002U

// A program header. Its `kflags_kind` is 1 for loaded bytes, 2 for the dynamic table, 4 for notes.
// No member needs padding before it, which -fpack-struct would remove.
struct kflags_segment {
  unsigned kflags_kind[sizeof(void*) / 4];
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

// A note has two sizes, a type and a name before its fields. This returns the address of the next
// note of a type. 0 stands before the first note and after the last.
KFLAGS_FUNCTION kflags_address kflags_note_after(const struct kflags_module* kflags_in,
                                                 unsigned kflags_type, kflags_address kflags_last) {
  unsigned kflags_i;
  for (kflags_i = 0; kflags_i < kflags_in->kflags_count; ++kflags_i) {
    const struct kflags_segment* kflags_part = &kflags_in->kflags_segments[kflags_i];
    kflags_address kflags_at = kflags_in->kflags_base + kflags_part->kflags_start;
    const kflags_address kflags_end = kflags_at + kflags_part->kflags_memory;
    if (kflags_part->kflags_kind[0] != 4) continue;
    if (kflags_last > kflags_at) kflags_at = kflags_last;
    while (kflags_at + 24 <= kflags_end) {
      const unsigned* const kflags_note = KFLAGS_POINTER(const unsigned, kflags_at);
      if (kflags_at != kflags_last && kflags_note[0] == 7 && kflags_note[2] == kflags_type)
        return kflags_at;
      kflags_at += 12 + (kflags_note[0] + 3) / 4 * 4 + (kflags_note[1] + 3) / 4 * 4;
    }
  }
  return 0;
}

KFLAGS_FUNCTION const char* kflags_noted(kflags_address kflags_note) {
  return KFLAGS_POINTER(const char, kflags_note + 20) + KFLAGS_READ(int, kflags_note + 20);
}

KFLAGS_FUNCTION int kflags_module_holds(const struct kflags_module* kflags_in,
                                        const void* kflags_byte) {
  unsigned kflags_i;
  for (kflags_i = 0; kflags_i < kflags_in->kflags_count; ++kflags_i) {
    const struct kflags_segment* kflags_part = &kflags_in->kflags_segments[kflags_i];
    if (kflags_part->kflags_kind[0] == 1 &&
        KFLAGS_ADDRESS(kflags_byte) - kflags_in->kflags_base - kflags_part->kflags_start <
            kflags_part->kflags_memory)
      return 1;
  }
  return 0;
}

// The value of an entry of the dynamic table, of those with one tag; 0 past the last.
KFLAGS_FUNCTION kflags_address kflags_dynamic_value(const struct kflags_module* kflags_in,
                                                    kflags_address kflags_tag,
                                                    unsigned kflags_index) {
  unsigned kflags_i;
  for (kflags_i = 0; kflags_i < kflags_in->kflags_count; ++kflags_i) {
    const struct kflags_segment* kflags_part = &kflags_in->kflags_segments[kflags_i];
    const kflags_address* kflags_entry =
        KFLAGS_POINTER(const kflags_address, kflags_in->kflags_base + kflags_part->kflags_start);
    for (; kflags_part->kflags_kind[0] == 2 && kflags_entry[0]; kflags_entry += 2) {
      if (kflags_entry[0] == kflags_tag && kflags_index-- == 0) return kflags_entry[1];
    }
  }
  return 0;
}

// For an entry that holds an address. glibc has relocated that, unless the table is read-only.
KFLAGS_FUNCTION kflags_address kflags_dynamic_table(const struct kflags_module* kflags_in,
                                                    kflags_address kflags_tag) {
  const kflags_address kflags_at = kflags_dynamic_value(kflags_in, kflags_tag, 0);
  return kflags_at && kflags_at < kflags_in->kflags_base ? kflags_in->kflags_base + kflags_at
                                                         : kflags_at;
}

// For an entry that names a string; null past the last.
KFLAGS_FUNCTION const char* kflags_dynamic_string(const struct kflags_module* kflags_in,
                                                  kflags_address kflags_tag,
                                                  unsigned kflags_index) {
  const kflags_address kflags_strings = kflags_dynamic_table(kflags_in, 5);  // DT_STRTAB
  const kflags_address kflags_offset = kflags_dynamic_value(kflags_in, kflags_tag, kflags_index);
  return kflags_offset ? KFLAGS_POINTER(const char, kflags_strings + kflags_offset) : KFLAGS_NULL;
}

struct kflags_listed_module {
  struct kflags_module kflags_is;
  const char* kflags_soname;
  int kflags_needs;  // A bit for each of two modules that it is, or needs.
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
    kflags_new->kflags_is = *kflags_one;
    kflags_new->kflags_soname = kflags_dynamic_string(kflags_one, 14, 0);  // DT_SONAME
  }
  ++kflags_list->kflags_count;
  return 0;
}

// How surely a module is the one that `kflags_user` asks for by this name, from 0 to 3. The loader
// takes the first with that soname or path. Otherwise it has searched folders, and does not tell
// what it found: most likely the file beside the user, and perhaps through a link without a
// version.
KFLAGS_FUNCTION int kflags_match(const struct kflags_listed_module* kflags_one,
                                 const char* kflags_name, const char* kflags_user) {
  const char* const kflags_path = kflags_one->kflags_is.kflags_path;
  const char* kflags_file = __builtin_strrchr(kflags_path, '/');
  const __SIZE_TYPE__ kflags_length = __builtin_strlen(kflags_name);
  if (__builtin_strcmp(kflags_name, kflags_path) == 0 ||
      (kflags_one->kflags_soname && __builtin_strcmp(kflags_name, kflags_one->kflags_soname) == 0))
    return 3;
  if (!kflags_file++ || __builtin_strncmp(kflags_file, kflags_name, kflags_length) != 0 ||
      (kflags_file[kflags_length] && kflags_file[kflags_length] != '.'))
    return 0;
  return __builtin_strncmp(kflags_path, kflags_user,
                           KFLAGS_ADDRESS(kflags_file) - KFLAGS_ADDRESS(kflags_path)) == 0
             ? 2
             : 1;
}

// The bits of all the modules that a module needs directly.
KFLAGS_FUNCTION int kflags_needed_bits(const struct kflags_module_list* kflags_list,
                                       const struct kflags_module* kflags_user) {
  const char* kflags_name;
  unsigned kflags_entry = 0;
  int kflags_bits = 0;
  while ((kflags_name = kflags_dynamic_string(kflags_user, 1, kflags_entry++))) {  // DT_NEEDED
    int kflags_best = 0;
    int kflags_its_bits = 0;
    unsigned kflags_i;
    for (kflags_i = 0; kflags_i < kflags_list->kflags_room && kflags_best < 3; ++kflags_i) {
      const struct kflags_listed_module* kflags_one = &kflags_list->kflags_all[kflags_i];
      const int kflags_rank = kflags_match(kflags_one, kflags_name, kflags_user->kflags_path);
      if (kflags_rank <= kflags_best) continue;
      kflags_best = kflags_rank;
      kflags_its_bits = kflags_one->kflags_needs;
    }
    kflags_bits |= kflags_its_bits;
  }
  return kflags_bits;
}

// Whether one link brought the modules that hold two bytes together: one needs the other, or a
// third needs both, however indirectly. With no memory to find out, the answer is yes.
KFLAGS_FUNCTION int kflags_are_linked(const void* kflags_a, const void* kflags_b) {
  struct kflags_module_list kflags_list = {KFLAGS_NULL, 0, 0};
  int kflags_has_grown = 1;
  int kflags_is_found = 0;
  kflags_each_module(kflags_list_module, &kflags_list);
  kflags_list.kflags_room = kflags_list.kflags_count;
  kflags_list.kflags_count = 0;
  kflags_list.kflags_all = KFLAGS_POINTER(
      struct kflags_listed_module,
      __builtin_calloc(kflags_list.kflags_room, sizeof(struct kflags_listed_module)));
  if (!kflags_list.kflags_all) return 1;
  kflags_each_module(kflags_list_module, &kflags_list);
  if (kflags_list.kflags_count < kflags_list.kflags_room)
    kflags_list.kflags_room = kflags_list.kflags_count;
  while (kflags_has_grown && !kflags_is_found) {
    unsigned kflags_i;
    kflags_has_grown = 0;
    for (kflags_i = 0; kflags_i < kflags_list.kflags_room; ++kflags_i) {
      struct kflags_listed_module* const kflags_one = &kflags_list.kflags_all[kflags_i];
      const int kflags_bits = kflags_module_holds(&kflags_one->kflags_is, kflags_a) |
                              kflags_module_holds(&kflags_one->kflags_is, kflags_b) * 2 |
                              kflags_needed_bits(&kflags_list, &kflags_one->kflags_is);
      kflags_has_grown |= kflags_bits != kflags_one->kflags_needs;
      kflags_is_found |= kflags_bits == 3;
      kflags_one->kflags_needs = kflags_bits;
    }
  }
  __builtin_free(kflags_list.kflags_all);
  return kflags_is_found;
}

int kflags_print(int, const char*, ...) __asm__("dprintf");
void kflags_exit(int) __asm__("_exit");

// Prints a format that has five times `%.*s`, and ends with code 127, as the loader does when a
// symbol is missing.
KFLAGS_FUNCTION void kflags_end_process(const char* kflags_format, const int* kflags_lengths,
                                        const char* const* kflags_texts) {
  kflags_print(2, kflags_format, kflags_lengths[0], kflags_texts[0], kflags_lengths[1],
               kflags_texts[1], kflags_lengths[2], kflags_texts[2], kflags_lengths[3],
               kflags_texts[3], kflags_lengths[4], kflags_texts[4]);
  kflags_exit(127);
}

// NOLINTEND(performance-no-int-to-ptr)
#ifdef __cplusplus
}
#endif
#pragma GCC diagnostic pop
#endif
