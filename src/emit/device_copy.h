// The lines of the config header that give a GPU unit its copy of the run-time values, and keep
// that copy up to date. @ stands for the manifest's name, and <word> for what Storage puts there.
#pragma once

#include <string_view>

namespace kflags {

// The declaration in the toolkit's header, with `void`, stays as it is. Code for both makers often
// defines CUDA's name as HIP's.
inline constexpr std::string_view kResetMacros = R"(#ifndef KFLAGS_RESET_
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvariadic-macros"
#endif
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#define hipDeviceReset(...) KFLAGS_RESET_##__VA_ARGS__
#define KFLAGS_RESET_void hipDeviceReset(void)
#define KFLAGS_DEVICE_RESET (hipDeviceReset)()
#define KFLAGS_STATUS hipError_t
#else
#define cudaDeviceReset(...) KFLAGS_RESET_##__VA_ARGS__
#define KFLAGS_RESET_void cudaDeviceReset(void)
#define KFLAGS_DEVICE_RESET (cudaDeviceReset)()
#define KFLAGS_STATUS cudaError_t
#endif
#ifdef __cplusplus
template <class kflags_type> kflags_type kflags_restored(kflags_type kflags_status) { return static_cast<kflags_type>(kflags_restore(kflags_status)); }
#define KFLAGS_RESET_ kflags_restored(KFLAGS_DEVICE_RESET)
#else
#define KFLAGS_RESET_ ((KFLAGS_STATUS)kflags_restore((int)KFLAGS_DEVICE_RESET))
#endif
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
#endif
)";

// Without hooks, these macros still see a graph begin in a unit that has read CUDA's header by now.
inline constexpr std::string_view kGraphMacros =
    R"(#if !(<hooked>) && defined(__cplusplus) && defined(__CUDA_RUNTIME_API_H__) && !defined(cudaGraphCreate) && !(<device pass>)
inline cudaError_t kflags_new_graph(cudaError_t kflags_status) { kflags_note_graph(); return kflags_status; }
#define cudaGraphCreate(...) kflags_new_graph(cudaGraphCreate(__VA_ARGS__))
#ifndef cudaStreamEndCapture
#define cudaStreamEndCapture(...) kflags_new_graph(cudaStreamEndCapture(__VA_ARGS__))
#endif
#endif
)";

// Under rdc the name has to be the unit's own. One merged copy would not do: code from two device
// links has two, and a single address on the host would reach only one.
//
// nvcc registers a variable template only if the device pass has used it, so the host can learn
// that a unit uses no run-time macro without loading the unit. That says nothing of the constants,
// or of any but the last architecture; the launch of a kernel therefore looks for a copy in its
// module.
inline constexpr std::string_view kDeviceCopy = R"(#if defined(__CUDACC__) || defined(__HIP__)
#if (defined(__CUDACC_RDC__) || defined(__CLANG_RDC__)) && !defined(KFLAGS_IMAGE_@)
static __constant__ struct <struct> <device> = <device values>;
#else
extern "C" { __constant__ struct <struct> <device> = <device values>; }
#if <hooked> && defined(__NVCC__) && __cplusplus >= 201402L && !defined(KFLAGS_IMAGE_@)
template <int> static __constant__ char kflags_is_read_@ = 0;
#define KFLAGS_MARKER_@ kflags_is_read_@<0>
#endif
#endif
#if !<rtc>
<upload>#endif
#endif
#if <device pass>
#define KFLAGS_COPY_@ <device>
#else
#define KFLAGS_COPY_@ KFLAGS_HOST_@.kflags_values
#endif
#if defined(KFLAGS_MARKER_@) && defined(__CUDA_ARCH__)
#define KFLAGS_RUN_TIME_@ (static_cast<void>(&KFLAGS_MARKER_@), KFLAGS_COPY_@)
#else
#define KFLAGS_RUN_TIME_@ KFLAGS_COPY_@
#endif
)";

// clang registers a unit with the runtime only after the unit's own constructors, too late for a
// library that is loaded after `apply`. A later subsection comes after that too.
inline constexpr std::string_view kUploadFunction = R"(#ifdef __HIP__
static const char* kflags_upload_@(const void* kflags_from, void*) {
  int kflags_count = 0, kflags_own = 0;
  hipError_t kflags_status = hipGetDeviceCount(&kflags_count);
  if (kflags_status == hipSuccess && kflags_count > 0) kflags_status = hipGetDevice(&kflags_own);
  for (int kflags_i = 0; kflags_status == hipSuccess && kflags_i < kflags_count; ++kflags_i) {
    kflags_status = hipSetDevice(kflags_i);
    if (kflags_status == hipSuccess) kflags_status = hipDeviceSynchronize();
    if (kflags_status == hipSuccess) kflags_status = hipMemcpyToSymbol(HIP_SYMBOL(<device>), kflags_from, sizeof <device>);
    if (kflags_status == hipSuccess) kflags_status = hipDeviceSynchronize();
    if (kflags_status == hipErrorNoBinaryForGpu) kflags_status = (static_cast<void>(hipGetLastError()), hipSuccess);
    static_cast<void>(hipSetDevice(kflags_own));
  }
  if (kflags_status == hipSuccess) return nullptr;
  static_cast<void>(hipGetLastError());
  return kflags_status == hipErrorNoDevice ? nullptr : hipGetErrorName(kflags_status);
}
static struct kflags_unit kflags_unit_@ = {nullptr, kflags_upload_@, kflags_hip_unit};
#else
static const char* kflags_upload_@(const void* kflags_from, void* kflags_stream) {
  const bool kflags_had_error = cudaPeekAtLastError() != cudaSuccess;
  cudaError_t kflags_status = cudaSuccess;
#if defined(KFLAGS_MARKER_@) && !defined(__CUDA_ARCH__)
  static bool kflags_is_unread = false;
  size_t kflags_size = 0;
  if (kflags_is_unread) return nullptr;
  kflags_status = cudaGetSymbolSize(&kflags_size, KFLAGS_MARKER_@);
  kflags_is_unread = kflags_status == cudaErrorInvalidSymbol;
#endif
  if (kflags_status == cudaSuccess)
    kflags_status = cudaMemcpyToSymbolAsync(<device>, kflags_from, sizeof <device>, 0, cudaMemcpyHostToDevice, static_cast<cudaStream_t>(kflags_stream));
  if (kflags_status != cudaSuccess && !kflags_had_error) cudaGetLastError();
#if defined(KFLAGS_MARKER_@) && !defined(__CUDA_ARCH__)
  if (kflags_is_unread) return nullptr;
#endif
  /* A unit needs no values on a device that it cannot run on. */
  return kflags_status == cudaSuccess || kflags_status == cudaErrorNoKernelImageForDevice ? nullptr : cudaGetErrorName(kflags_status);
}
#if <hooked>
static struct kflags_unit kflags_unit_@ = {nullptr, kflags_upload_@, kflags_hooked_cuda_unit};
#else
static struct kflags_unit kflags_unit_@ = {nullptr, kflags_upload_@, kflags_plain_cuda_unit};
#endif
#endif
#if defined(__NVCC__) || !defined(__ELF__)
static const int kflags_enlisted_@ = kflags_enlist(&KFLAGS_HOST_@.kflags_head, &kflags_unit_@);
#else
static void kflags_late_@() __asm__("kflags_late_@");
__attribute__((__used__)) static void kflags_late_@() {
  __asm__(".pushsection .init_array,1,\"aw\",%init_array\n.balign 8\n.quad kflags_late_@\n.popsection");
  kflags_enlist(&KFLAGS_HOST_@.kflags_head, &kflags_unit_@);
}
#endif
)";

}  // namespace kflags
