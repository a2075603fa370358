// Writes values to the copies on devices: to all of them, or to none.
#pragma once

#include "kflags/portable/runtime/all_or_none.h"
#include "kflags/portable/runtime/driver.h"
#include "kflags/portable/runtime/stores.h"

namespace kflags::runtime {

class Upload {
 public:
  using Context = CudaDriver::Context;
  static constexpr std::string_view kNoCode = "cudaErrorNoKernelImageForDevice";

  Upload(CudaDriver driver, std::vector<Context> contexts)
      : driver_(driver), contexts_(std::move(contexts)) {}

  void add(const kflags_unit& unit) { units_.push_back(&unit); }

  // A module is in the current context, and a library in every one.
  void add(CUmod_st* module, const char* symbol) {
    addSymbol(driver_.current(), "cuModuleGetGlobal_v2", module, symbol);
  }
  void add(CUlib_st* library, const char* symbol) {
    for (const Context& context : contexts_)
      addSymbol(context, "cuLibraryGetGlobal", library, symbol);
  }

  // Kernels in flight end first. A copy may still be under way when its call returns, and a stream
  // need not wait for it, so this waits again.
  void replace(const void* before, const void* after) const {
    waitForAll();
    writeAllOrNone(before, after, [this](const void* values) { write(values); });
  }

  [[noreturn]] static void refuse(const std::string& place, std::string_view cause) {
    throw Error(joined("cannot write the run-time switches to ", place, ": ", cause));
  }

 private:
  struct Symbol {
    Context context;
    unsigned long long address;
    size_t size;
  };

  template <typename Handle>
  void addSymbol(const Context& context, const char* finder, Handle* handle, const char* name) {
    if (context.handle == nullptr) throw Error("the module's context is not current");
    Symbol symbol{context, 0, 0};
    driver_.within(context, [&] {
      driver_.check(driver_.call(finder, &symbol.address, &symbol.size, handle, name),
                    "the module lacks the run-time switches of this variant");
    });
    symbols_.push_back(symbol);
  }

  void waitForAll() const {
    for (const Context& context : contexts_) driver_.wait(context);
  }

  // A unit needs no values on a device that it has no code for, but has to reach some device.
  void writeUnit(const kflags_unit& unit, const void* values) const {
    bool hasReached = contexts_.empty();
    for (const Context& context : contexts_) {
      driver_.within(context, [&] {
        const char* const failure = unit.kflags_upload(values);
        if (failure != nullptr && failure != kNoCode) refuse(context.name, failure);
        hasReached = hasReached || failure == nullptr;
      });
    }
    if (!hasReached) refuse("any device", kNoCode);
  }

  void write(const void* values) const {
    try {
      for (const kflags_unit* unit : units_) writeUnit(*unit, values);
      for (const Symbol& symbol : symbols_) {
        driver_.within(symbol.context, [&] {
          driver_.check(driver_.call("cuMemcpyHtoD_v2", symbol.address, values, symbol.size),
                        "cannot write the run-time switches to a module");
        });
      }
    } catch (const Error&) {
      waitForAll();
      throw;
    }
    waitForAll();
  }

  CudaDriver driver_;
  std::vector<Context> contexts_;
  std::vector<const kflags_unit*> units_;
  std::vector<Symbol> symbols_;
};

}  // namespace kflags::runtime
