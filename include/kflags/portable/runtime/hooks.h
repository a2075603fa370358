// What the hooks do. A hook stands in for a function of CUDA in each unit that has the config
// header, so that a context gets the run-time values before its first launch. emit/hooks.cpp lists
// them. Their arguments are machine words, as CUDA's types may not have been declared yet.
#include "kflags/portable/runtime/stores.h"

#if !defined(KFLAGS_HOOKS) && !defined(_WIN32)
#define KFLAGS_HOOKS
#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(performance-no-int-to-ptr): the arguments come as numbers.

// A weak reference, so that a program that makes no such call needs no CUDA. A weak declaration
// would also weaken the unit's own calls, which then might not draw CUDA's runtime into the link.
// nvcc takes only that form, but its units always draw the runtime in.
#ifdef __NVCC__
#define KFLAGS_IMPORT(kflags_head, kflags_name) \
  kflags_head __asm__(kflags_name) __attribute__((__weak__));
#else
#define KFLAGS_IMPORT(kflags_head, kflags_name) \
  static kflags_head __attribute__((__weakref__(kflags_name)));
#endif
KFLAGS_IMPORT(int kflags_runtime_is_capturing(void*, int*), "cudaStreamIsCapturing")
KFLAGS_IMPORT(int kflags_driver_is_capturing(void*, int*), "cuStreamIsCapturing")
KFLAGS_IMPORT(int kflags_runtime_free(void*), "cudaFree")
KFLAGS_IMPORT(int kflags_runtime_function_of(void**, const void*), "cudaGetFuncBySymbol")
KFLAGS_IMPORT(int kflags_runtime_version(int*), "cudaRuntimeGetVersion")

KFLAGS_IMPORT(void* kflags_open_library(const char*, int), "dlopen")
KFLAGS_IMPORT(void* kflags_find_function(void*, const char*), "dlsym")

enum kflags_api { kflags_driver_api, kflags_runtime_api };

// A linker leaves out a library of which a program calls only hooked functions. The driver can be
// loaded now. For the runtime this says what to do, and returns 0.
KFLAGS_FUNCTION kflags_address kflags_unlinked(enum kflags_api kflags_of, const char* kflags_name) {
  void* kflags_found = KFLAGS_NULL;
  if (kflags_of == kflags_driver_api && kflags_open_library)
    kflags_found = kflags_open_library("libcuda.so.1", 1);
  if (kflags_found) kflags_found = kflags_find_function(kflags_found, kflags_name);
  if (!kflags_found)
    kflags_print(2, "kflags: %s was not linked; link with -Wl,-u,%s\n", kflags_name, kflags_name);
  return KFLAGS_ADDRESS(kflags_found);
}

KFLAGS_FUNCTION int kflags_tell_keepers(enum kflags_event kflags_what,
                                        struct kflags_call* kflags_this) {
  struct kflags_store* kflags_one = kflags_own_stores;
  for (; kflags_one; kflags_one = kflags_one->kflags_next) {
    if (kflags_one->kflags_keeper &&
        kflags_one->kflags_keeper(kflags_one, kflags_what, kflags_this))
      return 1;
  }
  return 0;
}

// Returns an error of CUDA if the kernel must not run. Streams 0 and 1 cannot be captured.
KFLAGS_FUNCTION int kflags_before_launch(enum kflags_api kflags_by, kflags_address kflags_kernel,
                                         kflags_address kflags_stream) {
  const int kflags_is_runtime = kflags_by == kflags_runtime_api;
  struct kflags_call kflags_this;
  int kflags_is_captured = 0;
  kflags_this.kflags_kernel = KFLAGS_POINTER(void, kflags_kernel);
  kflags_this.kflags_stream = KFLAGS_POINTER(void, kflags_stream);
  kflags_this.kflags_free = kflags_is_runtime ? kflags_runtime_free : KFLAGS_NULL;
  kflags_this.kflags_function_of = kflags_is_runtime ? kflags_runtime_function_of : KFLAGS_NULL;
  kflags_this.kflags_is_capturing = kflags_driver_is_capturing;
  if (!kflags_this.kflags_is_capturing)
    kflags_this.kflags_is_capturing = kflags_runtime_is_capturing;
  if (!kflags_tell_keepers(kflags_launching, &kflags_this)) {
    if (kflags_stream > 1 && kflags_this.kflags_is_capturing)
      kflags_this.kflags_is_capturing(kflags_this.kflags_stream, &kflags_is_captured);
    if (kflags_is_captured) kflags_note_graph();
    return 0;
  }
  // <<<>>> reports only through cudaGetLastError, which a failing call has to set.
  if (kflags_this.kflags_function_of)
    kflags_this.kflags_function_of(&kflags_this.kflags_kernel, KFLAGS_NULL);
  return 999;  // cudaErrorUnknown, and CUDA_ERROR_UNKNOWN.
}

// In a function for per-thread default streams, 0 means cudaStreamPerThread.
KFLAGS_FUNCTION kflags_address kflags_per_thread(kflags_address kflags_stream) {
  return kflags_stream ? kflags_stream : 2;
}

KFLAGS_FUNCTION kflags_address kflags_field(kflags_address kflags_struct, unsigned kflags_offset) {
  return kflags_struct ? KFLAGS_READ(kflags_address, kflags_struct + kflags_offset) : 0;
}

// For the parameters of a kernel's node. Those of the driver may have a CUkernel instead.
KFLAGS_FUNCTION int kflags_before_kernel_node(enum kflags_api kflags_by,
                                              kflags_address kflags_node) {
  kflags_address kflags_kernel = kflags_field(kflags_node, 0);
  if (!kflags_kernel && kflags_by == kflags_driver_api)
    kflags_kernel = kflags_field(kflags_node, 56);
  kflags_note_graph();
  return kflags_before_launch(kflags_by, kflags_kernel, 0);
}

// For those of any node, which start with its type. A kernel's is 0.
KFLAGS_FUNCTION int kflags_before_node(enum kflags_api kflags_by, kflags_address kflags_node) {
  kflags_note_graph();
  if (!kflags_node || KFLAGS_READ(int, kflags_node) != 0) return 0;
  return kflags_before_kernel_node(kflags_by, kflags_node + 16);
}

// CUDA 13 gave cudaGraphAddNode one more parameter.
KFLAGS_FUNCTION int kflags_is_cuda_13(void) {
  int kflags_version = 0;
  return kflags_runtime_version && kflags_runtime_version(&kflags_version) == 0 &&
         kflags_version >= 13000;
}

KFLAGS_FUNCTION int kflags_new_graph_begins(void) {
  kflags_note_graph();
  return 0;
}

KFLAGS_FUNCTION int kflags_after(enum kflags_event kflags_what, int kflags_status) {
  if (kflags_status == 0) kflags_tell_keepers(kflags_what, KFLAGS_NULL);
  return kflags_status;
}

// NOLINTEND(performance-no-int-to-ptr)
#ifdef __cplusplus
}
#endif
#endif
