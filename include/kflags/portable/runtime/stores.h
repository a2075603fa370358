// Where a process keeps run-time values. Each program and shared library has a hidden store of its
// own, and the store lists that file's GPU units. A note leads to each store.
#include "kflags/portable/runtime/load_check.h"

#ifndef KFLAGS_STORES
#define KFLAGS_STORES
#ifdef __cplusplus
extern "C" {
#endif

enum kflags_unit_kind {
  kflags_hooked_cuda_unit,  // Its launches pass through kflags_before_launch.
  kflags_plain_cuda_unit,   // They do not, so every device needs the values beforehand.
  kflags_hip_unit           // Likewise.
};

// A GPU unit's copy. The function writes it, and gives an error's name or null. For CUDA it writes
// in the current context and by the given stream, and for HIP on every device.
struct kflags_unit {
  struct kflags_unit* kflags_next;
  const char* (*kflags_upload)(const void* kflags_from, void* kflags_stream);
  enum kflags_unit_kind kflags_kind;
};

enum kflags_event {
  kflags_store_loaded,
  kflags_unit_loaded,
  kflags_device_reset,
  kflags_module_unloaded,
  kflags_context_used,  // The program has just used its current context.
  kflags_launching,     // A kernel is about to be launched, or put into a graph.
  kflags_text_wanted
};

// The details of an event.
struct kflags_call {
  void* kflags_kernel;  // Its function on the host, or a handle. Null if the call does not say.
  void* kflags_stream;
  // cudaFree and cudaGetFuncBySymbol of the caller's CUDA runtime; null for a call of the driver.
  int (*kflags_free)(void*);
  int (*kflags_function_of)(void**, const void*);
  // cudaStreamIsCapturing. The keeper puts the driver's quicker function in its place.
  int (*kflags_is_capturing)(void*, int*);
  const char* kflags_text;  // The keeper puts the present values into this one.
};

// The members up to the keeper stay where they are in every release, so that each can tell that
// another's store is not its own.
struct kflags_store {
  const char* kflags_manifest;
  const char* kflags_layout;
  void* kflags_values;
  struct kflags_unit* kflags_units;
  // Null until values are applied. From then on it brings new copies up to date. It throws nothing,
  // and returns 0 unless a launch must not go ahead.
  int (*kflags_keeper)(struct kflags_store*, enum kflags_event, struct kflags_call*);
  unsigned kflags_size;
  int kflags_has_joined;
  const char* kflags_rules;  // A hash of what decides which values are valid, and the derived ones.
  struct kflags_store* kflags_next;  // Of another manifest, in the same program or library.
  int kflags_has_graph;              // A graph may hold numbers that came from the values.
};

KFLAGS_EXTERN struct kflags_store* kflags_own_stores;
KFLAGS_MERGED struct kflags_store* kflags_own_stores =
    KFLAGS_NULL;  // NOLINT(misc-definitions-in-headers)

// For the store with the lowest address above that of another.
struct kflags_search {
  kflags_address kflags_after;
  kflags_address kflags_found;
};

KFLAGS_FUNCTION void kflags_consider(struct kflags_search* kflags_for, kflags_address kflags_at) {
  if (kflags_at > kflags_for->kflags_after &&
      (kflags_for->kflags_found == 0 || kflags_at < kflags_for->kflags_found)) {
    kflags_for->kflags_found = kflags_at;
  }
}

// NOLINTBEGIN(performance-no-int-to-ptr): the loader's tables hold addresses as numbers.
KFLAGS_FUNCTION int kflags_search_notes(struct kflags_module* kflags_in, kflags_address kflags_size,
                                        void* kflags_state) {
  struct kflags_search* const kflags_for = KFLAGS_POINTER(struct kflags_search, kflags_state);
  kflags_address kflags_note = 0;
  while (kflags_size &&
         (kflags_note = kflags_note_after(kflags_in, KFLAGS_STORE_NOTE, kflags_note)) != 0) {
    const char* const kflags_at = kflags_noted(kflags_note);
    kflags_consider(kflags_for, KFLAGS_ADDRESS(kflags_at));
  }
  return 0;
}

// Null comes before the first store, and after the last. No lock is held between the calls.
KFLAGS_FUNCTION struct kflags_store* kflags_store_after(const struct kflags_store* kflags_last) {
  struct kflags_search kflags_for = {0, 0};
  kflags_for.kflags_after = KFLAGS_ADDRESS(kflags_last);
  kflags_each_module(kflags_search_notes, &kflags_for);
  return KFLAGS_POINTER(struct kflags_store, kflags_for.kflags_found);
}
// NOLINTEND(performance-no-int-to-ptr)

// A library that is loaded late gets the values that have been applied.
KFLAGS_FUNCTION void kflags_join(struct kflags_store* kflags_own) {
  struct kflags_store* kflags_other = KFLAGS_NULL;
  if (kflags_own->kflags_has_joined++) return;
  kflags_own->kflags_next = kflags_own_stores;
  kflags_own_stores = kflags_own;
  while (!kflags_own->kflags_keeper &&
         (kflags_other = kflags_store_after(kflags_other)) != KFLAGS_NULL) {
    if (kflags_other->kflags_keeper)
      kflags_other->kflags_keeper(kflags_own, kflags_store_loaded, KFLAGS_NULL);
  }
}

KFLAGS_FUNCTION int kflags_enlist(struct kflags_store* kflags_own, struct kflags_unit* kflags_new) {
  kflags_join(kflags_own);
  kflags_new->kflags_next = kflags_own->kflags_units;
  kflags_own->kflags_units = kflags_new;
  if (kflags_own->kflags_keeper)
    kflags_own->kflags_keeper(kflags_own, kflags_unit_loaded, KFLAGS_NULL);
  return 0;
}

// A reset device loads each unit anew, with the variant's values.
KFLAGS_FUNCTION int kflags_restore(int kflags_status) {
  struct kflags_store* kflags_one = KFLAGS_NULL;
  while (kflags_status == 0 && (kflags_one = kflags_store_after(kflags_one)) != KFLAGS_NULL) {
    if (kflags_one->kflags_keeper)
      kflags_status = kflags_one->kflags_keeper(kflags_one, kflags_device_reset, KFLAGS_NULL);
  }
  return kflags_status;
}

// The lines NAME=value of the build, with the values that the run-time switches have now.
KFLAGS_FUNCTION const char* kflags_present_text(struct kflags_store* kflags_own,
                                                const char* kflags_built) {
  struct kflags_call kflags_this;
  kflags_this.kflags_text = kflags_built;
  if (kflags_own->kflags_keeper)
    kflags_own->kflags_keeper(kflags_own, kflags_text_wanted, &kflags_this);
  return kflags_this.kflags_text;
}

KFLAGS_FUNCTION void kflags_note_graph(void) {
  struct kflags_store* kflags_one = kflags_own_stores;
  for (; kflags_one; kflags_one = kflags_one->kflags_next)
    KFLAGS_SET_FLAG(kflags_one->kflags_has_graph);
}

#ifdef __cplusplus
}
#endif
#endif
