// The CUDA driver, loaded and called by name, so that a program needs no CUDA to build or run.
#pragma once

#include "kflags/portable/runtime/resolver.h"

struct CUmod_st;
struct CUlib_st;

#ifdef _WIN32
struct HINSTANCE__;
extern "C" __declspec(dllimport) HINSTANCE__* __stdcall LoadLibraryA(const char*);
using kflags_procedure = std::intptr_t(__stdcall*)();
extern "C" __declspec(dllimport) kflags_procedure
    __stdcall GetProcAddress(HINSTANCE__*, const char*);
#else
// Weak, as an old glibc has them in a library that only programs with CUDA link.
extern "C" void* kflags_dlopen(const char*, int) __asm__("dlopen") __attribute__((weak));
extern "C" void* kflags_dlsym(void*, const char*) __asm__("dlsym") __attribute__((weak));
#endif

namespace kflags::runtime {

class CudaDriver {
 public:
  struct Context {
    void* handle;
    std::string name;
  };

  // Nothing if there is no driver, or no device.
  static std::optional<CudaDriver> load() {
#ifdef _WIN32
    const CudaDriver driver(LoadLibraryA("nvcuda.dll"));
#else
    if (kflags_dlopen == nullptr) throw Error("cannot load the CUDA driver; link with -ldl");
    const CudaDriver driver(kflags_dlopen("libcuda.so.1", 1));
#endif
    constexpr int kStubLibrary = 34;
    constexpr int kNoDevice = 100;
    const int status = driver.library_ != nullptr ? driver.call("cuInit", 0U) : kNoDevice;
    if (status == kStubLibrary || status == kNoDevice) return std::nullopt;
    driver.check(status, "cannot start CUDA");
    return driver;
  }

  template <typename... Arguments>
  int call(const char* name, Arguments... arguments) const {
#ifdef _WIN32
    const auto found = GetProcAddress(static_cast<HINSTANCE__*>(library_), name);
#else
    const void* const found = kflags_dlsym(library_, name);
#endif
    if (found == nullptr) throw Error(joined("the CUDA driver has no ", name));
    int (*function)(Arguments...) = nullptr;
    std::memcpy(&function, &found, sizeof function);
    return function(arguments...);
  }

  void check(int status, const std::string& failure) const {
    if (status == 0) return;
    const char* name = nullptr;
    call("cuGetErrorName", status, &name);
    throw Error(joined(failure, ": ", name != nullptr ? name : std::to_string(status)));
  }

  // Its handle is null if the thread has none.
  [[nodiscard]] Context current() const {
    Context context{nullptr, "the current context"};
    check(call("cuCtxGetCurrent", &context.handle), "cannot get the current context");
    return context;
  }

  // That of the CUDA runtime on each device, and the current one. Each stays retained, as it would
  // lose the values with its last user.
  [[nodiscard]] std::vector<Context> contexts() const {
    int count = 0;
    check(call("cuDeviceGetCount", &count), "cannot count the devices");
    std::vector<Context> all;
    Context own = current();
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      Context context{nullptr, "device " + std::to_string(ordinal)};
      const std::string failure = "cannot use " + context.name;
      int device = 0;
      check(call("cuDeviceGet", &device, ordinal), failure);
      check(call("cuDevicePrimaryCtxRetain", &context.handle, device),
            failure + ", which CUDA_VISIBLE_DEVICES can hide");
      if (context.handle == own.handle) own.handle = nullptr;
      all.push_back(context);
    }
    if (own.handle != nullptr) all.push_back(own);
    return all;
  }

  // Leaves the thread's own context current.
  template <typename Step>
  void within(const Context& context, const Step& step) const {
    check(call("cuCtxPushCurrent_v2", context.handle), "cannot use " + context.name);
    void* popped = nullptr;
    try {
      step();
    } catch (const Error&) {
      call("cuCtxPopCurrent_v2", &popped);
      throw;
    }
    call("cuCtxPopCurrent_v2", &popped);
  }

  void wait(const Context& context) const {
    within(context, [&] { check(call("cuCtxSynchronize"), "cannot wait for " + context.name); });
  }

 private:
  explicit CudaDriver(void* library) : library_(library) {}

  void* library_;
};

}  // namespace kflags::runtime
