// Finds the symbols that one ELF module exports. The loader would answer with the first module of
// the process that has the symbol.
#include "kflags/portable/runtime/load_check.h"

#if !defined(KFLAGS_ELF_SYMBOLS) && !defined(_WIN32)
#define KFLAGS_ELF_SYMBOLS
#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(performance-no-int-to-ptr): the loader's tables hold addresses as numbers.

// The addresses of a module's tables; 0 for one that it lacks.
struct kflags_exports {
  kflags_address kflags_names, kflags_symbols, kflags_gnu_hash, kflags_old_hash;
};

KFLAGS_FUNCTION void kflags_find_exports(const struct kflags_module* kflags_in,
                                         struct kflags_exports* kflags_to) {
  kflags_to->kflags_names = kflags_dynamic_table(kflags_in, 5);              // DT_STRTAB
  kflags_to->kflags_symbols = kflags_dynamic_table(kflags_in, 6);            // DT_SYMTAB
  kflags_to->kflags_gnu_hash = kflags_dynamic_table(kflags_in, 0x6ffffef5);  // DT_GNU_HASH
  kflags_to->kflags_old_hash = kflags_dynamic_table(kflags_in, 4);           // DT_HASH
}

// An entry of the symbol table starts with its name. Its section is 0 if the module only uses it.
KFLAGS_FUNCTION int kflags_entry_defines(const struct kflags_exports* kflags_in,
                                         kflags_address kflags_index, const char* kflags_name) {
  const kflags_address kflags_entry =
      kflags_in->kflags_symbols + kflags_index * (sizeof(void*) == 8 ? 24 : 16);
  const kflags_address kflags_text = kflags_in->kflags_names + KFLAGS_READ(unsigned, kflags_entry);
  return KFLAGS_READ(unsigned short, kflags_entry + (sizeof(void*) == 8 ? 6 : 14)) != 0 &&
         __builtin_strcmp(KFLAGS_POINTER(const char, kflags_text), kflags_name) == 0;
}

// `kflags_hash` is the name's hash in a GNU hash table. Such a table has the number of its buckets,
// its first symbol, the size of its filter and one more word; then the filter, the buckets, and a
// hash for each symbol, which is odd at the end of a bucket. Without one, the older table's second
// word gives the number of symbols.
KFLAGS_FUNCTION int kflags_is_exported(const struct kflags_exports* kflags_in,
                                       const char* kflags_name, kflags_address kflags_hash) {
  const unsigned* const kflags_head = KFLAGS_POINTER(const unsigned, kflags_in->kflags_gnu_hash);
  const unsigned* const kflags_old = KFLAGS_POINTER(const unsigned, kflags_in->kflags_old_hash);
  const unsigned* kflags_buckets;
  unsigned kflags_i;
  if (!kflags_head) {
    for (kflags_i = 1; kflags_old && kflags_i < kflags_old[1]; ++kflags_i) {
      if (kflags_entry_defines(kflags_in, kflags_i, kflags_name)) return 1;
    }
    return 0;
  }
  kflags_buckets = kflags_head + 4 + kflags_head[2] * (sizeof(void*) / 4);
  kflags_i = kflags_head[0] ? kflags_buckets[kflags_hash % kflags_head[0]] : 0;
  for (; kflags_i; ++kflags_i) {
    const unsigned kflags_its_hash = kflags_buckets[kflags_head[0] + kflags_i - kflags_head[1]];
    if ((kflags_its_hash | 1) == (kflags_hash | 1) &&
        kflags_entry_defines(kflags_in, kflags_i, kflags_name))
      return 1;
    if (kflags_its_hash & 1) break;
  }
  return 0;
}

// NOLINTEND(performance-no-int-to-ptr)
#ifdef __cplusplus
}
#endif
#endif
