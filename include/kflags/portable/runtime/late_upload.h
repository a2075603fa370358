// Gives the values to a context, or to a kernel's module, that `apply` has not reached. The hooks
// call this before each launch, so it is quick where there is nothing to do.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "kflags/portable/runtime/store_group.h"
#include "kflags/portable/runtime/upload.h"

namespace kflags::runtime {

#ifndef _WIN32
class LateUpload {
 public:
  // Starts a new round, in which nothing counts as written.
  void forgetAll() { ++round_; }

  // `apply` has written the units of these contexts, after forgetAll.
  void remember(const CudaDriver& driver, const std::vector<CudaDriver::Context>& contexts) {
    findFunctions(driver);
    for (const CudaDriver::Context& context : contexts)
      markWritten({round_, idOf(context.handle), kUnits});
  }

  // A call that has no context, or no such kernel, is left to fail by itself. `stores` gives those
  // that have the values.
  template <typename Stores>
  void prepare(const Storage& storage, kflags_call& call, const Stores& stores) {
    const Ready wanted{round_, hasDriver_ ? contextIdOf(call) : 0, call.kflags_kernel};
    if (wanted.context != 0) call.kflags_is_capturing = isCapturing_;
    // `Stores` is a type of each variant's own, so no two objects share these.
    static thread_local std::array<Ready, 64> recent{};
    Ready& slot = recent[reinterpret_cast<std::uintptr_t>(call.kflags_kernel) / 16 % recent.size()];
    if (wanted.context != 0 && slot == wanted) return;
    slot = isWritten(wanted)
               ? wanted
               : Ready{wanted.round, prepareSlowly(storage, call, stores), wanted.what};
  }

 private:
  static constexpr const void* kUnits = nullptr;

  // Says that in one round and one context, a kernel, a module or kUnits has the values.
  struct Ready {
    unsigned long long round = 0;
    unsigned long long context = 0;
    const void* what = kUnits;

    bool operator==(const Ready& other) const {
      return round == other.round && context == other.context && what == other.what;
    }
  };

  // While this lasts, the thread may make calls that another stream's capture would forbid.
  class RelaxedCapture {
   public:
    explicit RelaxedCapture(const CudaDriver& driver) : driver_(driver) { exchange(); }
    RelaxedCapture(const RelaxedCapture&) = delete;
    RelaxedCapture& operator=(const RelaxedCapture&) = delete;
    ~RelaxedCapture() { exchange(); }

   private:
    void exchange() { driver_.call("cuThreadExchangeStreamCaptureMode", &mode_); }

    const CudaDriver& driver_;
    int mode_ = 2;
  };

  // Null, or one that is gone, if the runtime has yet to make the context.
  [[nodiscard]] void* contextOf(const kflags_call& call) const {
    void* context = nullptr;
    return streamContext_(call.kflags_stream, &context) == 0 ? context : nullptr;
  }

  // 0 if there is no such context. A new context may have the handle of an old one, but not its id.
  // Drivers before CUDA 12 have no ids.
  [[nodiscard]] unsigned long long idOf(void* context) const {
    if (context == nullptr || contextId_ == nullptr)
      return reinterpret_cast<std::uintptr_t>(context);
    unsigned long long id = 0;
    return contextId_(context, &id) == 0 ? id + 1 : 0;
  }

  // A default stream is in the current context, whose id takes the driver a third of the time.
  [[nodiscard]] unsigned long long contextIdOf(const kflags_call& call) const {
    constexpr std::uintptr_t kLastDefaultStream = 2;
    unsigned long long id = 0;
    if (contextId_ == nullptr ||
        reinterpret_cast<std::uintptr_t>(call.kflags_stream) > kLastDefaultStream)
      return idOf(contextOf(call));
    return contextId_(nullptr, &id) == 0 ? id + 1 : 0;
  }

  // The lock is never held during a call of the driver or the loader, since a library's constructor
  // may launch a kernel. Two threads may therefore both write the same values, which does no harm.
  void findFunctions(const CudaDriver& driver) {
    if (hasDriver_) return;
    const auto streamContext = driver.function<void*, void**>("cuStreamGetCtx");
    const auto contextId = driver.function<void*, unsigned long long*>("cuCtxGetId");
    const auto isCapturing = driver.function<void*, int*>("cuStreamIsCapturing");
    const std::lock_guard<std::mutex> lock(mutex_);
    if (hasDriver_) return;
    streamContext_ = streamContext;
    contextId_ = contextId;
    isCapturing_ = isCapturing;
    hasDriver_ = streamContext != nullptr;
  }

  bool isWritten(const Ready& one) {
    const std::lock_guard<std::mutex> lock(mutex_);
    return one.round == writtenRound_ && written_.count({one.context, one.what}) > 0;
  }

  void markWritten(const Ready& one) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (one.round < writtenRound_) return;
    if (std::exchange(writtenRound_, one.round) != one.round) written_.clear();
    written_.insert({one.context, one.what});
  }

  // Returns the context's id, or 0 if the launch cannot succeed.
  template <typename Stores>
  unsigned long long prepareSlowly(const Storage& storage, const kflags_call& call,
                                   const Stores& stores) {
    const unsigned long long round = round_;
    const bool isByRuntime = call.kflags_free != nullptr;
    const std::optional<CudaDriver> driver =
        CudaDriver::find(isByRuntime ? Load::kAlways : Load::kIfLoaded);
    if (!driver) return 0;
    findFunctions(*driver);
    if (!hasDriver_) throw Error("the CUDA driver has no cuStreamGetCtx");
    const RelaxedCapture relaxed(*driver);
    // As the launch itself would, cudaFree makes the context.
    if (isByRuntime && idOf(contextOf(call)) == 0) call.kflags_free(nullptr);
    const CudaDriver::Context context{contextOf(call), "the context of a launch"};
    const unsigned long long id = idOf(context.handle);
    if (id == 0) return 0;

    void* module = nullptr;
    driver->within(context, [&] {
      if (!isWritten({round, id, kUnits}))
        writeUnits(*driver, context, call, storage, Units(stores()));
      markWritten({round, id, kUnits});
      module = moduleOf(*driver, call);
      if (module != nullptr && !isWritten({round, id, module}))
        writeModule(*driver, module, storage);
    });
    if (module == nullptr && call.kflags_kernel != nullptr) return 0;
    markWritten({round, id, module});
    markWritten({round, id, call.kflags_kernel});
    return id;
  }

  static void writeUnits(const CudaDriver& driver, const CudaDriver::Context& context,
                         const kflags_call& call, const Storage& storage, const Units& units) {
    // `apply` cannot find a context that is neither primary nor current, so has not waited for it.
    int isCaptured = 0;
    driver.call("cuStreamIsCapturing", call.kflags_stream, &isCaptured);
    if (isCaptured == 0 && storage.own->kflags_has_graph == 0 &&
        !CudaDriver::isAmong(driver.primaryContextsInUse(), context.handle))
      driver.wait(context);
    onOwnStream(driver, [&](void* stream) {
      for (const kflags_unit* unit : units.cuda)
        uploadUnit(*unit, storage.own->kflags_values, stream, context.name);
    });
  }

  // A kernel is given by its function on the host, by a CUfunction or by a CUkernel.
  static void* moduleOf(const CudaDriver& driver, const kflags_call& call) {
    void* function = call.kflags_kernel;
    void* module = nullptr;
    if (function == nullptr) return nullptr;
    if (withModuleOf(function, [](const kflags_module& /*file*/) {})) {
      if (call.kflags_function_of == nullptr ||
          call.kflags_function_of(&function, call.kflags_kernel) != 0)
        return nullptr;
    } else if (driver.call("cuFuncGetModule", &module, function) == 0) {
      return module;
    } else if (driver.call("cuKernelGetFunction", &function, call.kflags_kernel) != 0) {
      return nullptr;
    }
    return driver.call("cuFuncGetModule", &module, function) == 0 ? module : nullptr;
  }

  static void writeModule(const CudaDriver& driver, void* module, const Storage& storage) {
    constexpr int kNotFound = 500;
    for (const char* layout : {storage.own->kflags_layout, storage.publicLayout}) {
      const std::string name = joined(storage.deviceSymbolStart, layout);
      unsigned long long address = 0;
      size_t size = 0;
      const int status = driver.call("cuModuleGetGlobal_v2", &address, &size, module, name.c_str());
      if (status == kNotFound) continue;
      driver.check(status, "cannot look for the run-time switches in a module");
      return onOwnStream(driver, [&](void* stream) {
        driver.check(
            driver.call("cuMemcpyHtoDAsync_v2", address, storage.own->kflags_values, size, stream),
            "cannot write the run-time switches to a module");
      });
    }
  }

  // A stream of the program's might be in a capture, or wait for long.
  template <typename Write>
  static void onOwnStream(const CudaDriver& driver, const Write& write) {
    constexpr unsigned kNonBlocking = 1;
    const std::string failure = "cannot write the run-time switches";
    void* stream = nullptr;
    driver.check(driver.call("cuStreamCreate", &stream, kNonBlocking), failure);
    const auto destroy = [&](void* own) { driver.call("cuStreamDestroy_v2", own); };
    const std::unique_ptr<void, decltype(destroy)> owner(stream, destroy);
    write(stream);
    driver.check(driver.call("cuStreamSynchronize", stream), failure);
  }

  std::atomic<unsigned long long> round_{1};
  std::atomic<bool> hasDriver_{false};  // The next three are set.
  StatusFunction<void*, int*> isCapturing_ = nullptr;
  StatusFunction<void*, void**> streamContext_ = nullptr;
  StatusFunction<void*, unsigned long long*> contextId_ = nullptr;

  std::mutex mutex_;
  unsigned long long writtenRound_ = 0;
  std::set<std::pair<unsigned long long, const void*>>
      written_;  // The contexts and objects of Ready.
};
#else
// No hooks call it there.
struct LateUpload {
  void forgetAll() {}
  void remember(const CudaDriver& /*driver*/, const std::vector<CudaDriver::Context>& /*all*/) {}
  template <typename Stores>
  void prepare(const Storage& /*storage*/, kflags_call& /*call*/, const Stores& /*stores*/) {}
};
#endif

}  // namespace kflags::runtime
