// How the copies of run-time values in one process find each other. Each program and shared library
// has a hidden store of its own. An ELF note or a PE section points to it, and the loader lists
// those.
#include "kflags/portable/runtime/load_check.h"

#ifndef KFLAGS_STORES
#define KFLAGS_STORES
#ifdef __cplusplus
extern "C" {
#endif

// A GPU unit's copy. The function writes it, and gives an error's name: for CUDA in the current
// context, and for HIP on every device.
struct kflags_unit {
  struct kflags_unit* kflags_next;
  const char* (*kflags_upload)(const void*);
  int kflags_is_hip;
};

enum kflags_event { kflags_store_loaded, kflags_unit_loaded, kflags_device_reset };

struct kflags_store {
  const char* kflags_manifest;
  const char* kflags_layout;
  void* kflags_values;
  struct kflags_unit* kflags_units;
  // Null until values are applied. From then on it keeps new copies up to date.
  void (*kflags_keeper)(struct kflags_store*, enum kflags_event);
  unsigned kflags_size;
  int kflags_has_joined;
};

// For the store with the lowest address above that of another.
struct kflags_search {
  kflags_address kflags_after;
  kflags_address kflags_found;
};

static inline void kflags_consider(struct kflags_search* kflags_for, kflags_address kflags_at) {
  if (kflags_at > kflags_for->kflags_after &&
      (kflags_for->kflags_found == 0 || kflags_at < kflags_for->kflags_found)) {
    kflags_for->kflags_found = kflags_at;
  }
}

// NOLINTBEGIN(performance-no-int-to-ptr): the loader's tables hold addresses as numbers.
#ifdef _WIN32
struct HINSTANCE__;
__declspec(dllimport) void* __stdcall GetCurrentProcess(void);
int __stdcall K32EnumProcessModules(void*, struct HINSTANCE__**, unsigned long, unsigned long*);

static inline void kflags_search_modules(struct kflags_search* kflags_for) {
  struct HINSTANCE__* kflags_all[2048];
  unsigned long kflags_bytes = 0;
  unsigned kflags_i;
  K32EnumProcessModules(GetCurrentProcess(), kflags_all, sizeof kflags_all, &kflags_bytes);
  for (kflags_i = 0; kflags_i < 2048 && kflags_i < kflags_bytes / sizeof(void*); ++kflags_i) {
    const kflags_address kflags_base = KFLAGS_ADDRESS(kflags_all[kflags_i]);
    const kflags_address kflags_pe = kflags_base + KFLAGS_READ(unsigned, kflags_base + 60);
    kflags_address kflags_row = kflags_pe + 24 + KFLAGS_READ(unsigned short, kflags_pe + 20);
    unsigned kflags_rows = KFLAGS_READ(unsigned short, kflags_pe + 6);
    for (; kflags_rows > 0; --kflags_rows, kflags_row += 40) {
      kflags_address kflags_at = kflags_base + KFLAGS_READ(unsigned, kflags_row + 12);
      const kflags_address kflags_end = kflags_at + KFLAGS_READ(unsigned, kflags_row + 8);
      // The section's name is ".kflagsr".
      if (KFLAGS_READ(unsigned long long, kflags_row) != 0x727367616c666b2eULL) continue;
      for (; kflags_at + sizeof(void*) <= kflags_end; kflags_at += sizeof(void*))
        kflags_consider(kflags_for, KFLAGS_READ(kflags_address, kflags_at));
    }
  }
}
#else
static inline int kflags_search_notes(struct kflags_module* kflags_in, kflags_address kflags_size,
                                      void* kflags_state) {
  struct kflags_search* const kflags_for = KFLAGS_POINTER(struct kflags_search, kflags_state);
  if (kflags_size)
    kflags_consider(kflags_for,
                    kflags_noted_after(kflags_in, KFLAGS_STORE_NOTE, kflags_for->kflags_after));
  return 0;
}

static inline void kflags_search_modules(struct kflags_search* kflags_for) {
  kflags_each_module(kflags_search_notes, kflags_for);
}
#endif

// Null comes before the first store, and after the last. No lock is held between the calls.
static inline struct kflags_store* kflags_store_after(const struct kflags_store* kflags_last) {
  struct kflags_search kflags_for = {0, 0};
  kflags_for.kflags_after = KFLAGS_ADDRESS(kflags_last);
  kflags_search_modules(&kflags_for);
  return KFLAGS_POINTER(struct kflags_store, kflags_for.kflags_found);
}
// NOLINTEND(performance-no-int-to-ptr)

// A library that is loaded late gets the values that have been applied.
static inline void kflags_join(struct kflags_store* kflags_own) {
  struct kflags_store* kflags_other = KFLAGS_NULL;
  if (kflags_own->kflags_has_joined++) return;
  while (!kflags_own->kflags_keeper &&
         (kflags_other = kflags_store_after(kflags_other)) != KFLAGS_NULL) {
    if (kflags_other->kflags_keeper) kflags_other->kflags_keeper(kflags_own, kflags_store_loaded);
  }
}

static inline int kflags_enlist(struct kflags_store* kflags_own, struct kflags_unit* kflags_new) {
  kflags_join(kflags_own);
  kflags_new->kflags_next = kflags_own->kflags_units;
  kflags_own->kflags_units = kflags_new;
  if (kflags_own->kflags_keeper) kflags_own->kflags_keeper(kflags_own, kflags_unit_loaded);
  return 0;
}

// A reset device loads each unit anew, with the variant's values.
static inline int kflags_restore(int kflags_status) {
  struct kflags_store* kflags_one = KFLAGS_NULL;
  while (kflags_status == 0 && (kflags_one = kflags_store_after(kflags_one)) != KFLAGS_NULL) {
    if (kflags_one->kflags_keeper) kflags_one->kflags_keeper(kflags_one, kflags_device_reset);
  }
  return kflags_status;
}

#ifdef __cplusplus
}
#endif
#endif
