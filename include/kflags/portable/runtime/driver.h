// The CUDA driver and its contexts.
#pragma once

#include "kflags/portable/runtime/shared_library.h"

struct CUmod_st;
struct CUlib_st;

namespace kflags::runtime {

class CudaDriver {
 public:
  struct Context {
    void* handle;
    std::string name;
  };

  // Nothing if there is no driver. This does not start CUDA.
  static std::optional<CudaDriver> find(Load load) {
#ifdef _WIN32
    void* const library = openLibrary("nvcuda.dll", load);
#else
    void* const library = openLibrary("libcuda.so.1", load);
#endif
    return library != nullptr ? std::optional(CudaDriver(library)) : std::nullopt;
  }

  template <typename... Arguments>
  StatusFunction<Arguments...> function(const char* name) const {
    return functionIn<Arguments...>(library_, name);
  }

  template <typename... Arguments>
  int call(const char* name, Arguments... arguments) const {
    constexpr int kNotSupported = 801;
    const auto found = function<Arguments...>(name);
    return found != nullptr ? found(arguments...) : kNotSupported;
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
    call("cuCtxGetCurrent", &context.handle);
    return context;
  }

  // The primary context of each device that the process uses. There are none before the program has
  // started CUDA, or in a child that was forked after that.
  [[nodiscard]] std::vector<Context> primaryContextsInUse() const {
    std::vector<Context> all;
    eachDevice([&](int device, Context context) {
      unsigned flags = 0;
      int isActive = 0;
      check(call("cuDevicePrimaryCtxGetState", device, &flags, &isActive),
            "cannot ask about " + context.name);
      if (isActive == 0) return;
      check(call("cuDevicePrimaryCtxRetain", &context.handle, device),
            "cannot use " + context.name);
      call("cuDevicePrimaryCtxRelease_v2", device);
      all.push_back(std::move(context));
    });
    return all;
  }

  // Starts CUDA, and makes the primary context of every device. Each stays retained, as it would
  // lose the values with its last user.
  void useEveryDevice() const {
    constexpr int kStubLibrary = 34;
    constexpr int kNoDevice = 100;
    const int status = call("cuInit", 0U);
    if (status == kStubLibrary || status == kNoDevice) return;
    check(status, "cannot start CUDA");
    eachDevice([&](int device, Context context) {
      check(call("cuDevicePrimaryCtxRetain", &context.handle, device),
            "cannot use " + context.name + ", which CUDA_VISIBLE_DEVICES can hide");
    });
  }

  // The primary ones, and the thread's current one.
  [[nodiscard]] std::vector<Context> contextsInUse() const {
    std::vector<Context> all = primaryContextsInUse();
    const Context own = current();
    if (own.handle != nullptr && !isAmong(all, own.handle) && !isResetPrimary(own))
      all.push_back(own);
    return all;
  }

  static bool isAmong(const std::vector<Context>& all, const void* handle) {
    return std::any_of(all.begin(), all.end(),
                       [&](const Context& one) { return one.handle == handle; });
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

  // After cudaDeviceReset, a context that is gone is still the current one.
  [[nodiscard]] bool isResetPrimary(const Context& context) const {
    constexpr int kDestroyed = 709;
    constexpr int kInvalid = 201;
    unsigned version = 0;
    const int status = call("cuCtxGetApiVersion", context.handle, &version);
    return status == kDestroyed || status == kInvalid;
  }

  template <typename Visit>
  void eachDevice(const Visit& visit) const {
    int count = 0;
    if (call("cuDeviceGetCount", &count) != 0) return;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      const Context context{nullptr, "device " + std::to_string(ordinal)};
      int device = 0;
      check(call("cuDeviceGet", &device, ordinal), "cannot use " + context.name);
      visit(device, context);
    }
  }

  void* library_;
};

}  // namespace kflags::runtime
