// Writes values to the copies in the CUDA contexts that the program has: to all of them, or to
// none.
#pragma once

#include "kflags/portable/runtime/all_or_none.h"
#include "kflags/portable/runtime/driver.h"

namespace kflags::runtime {

// Writes a unit's copy in the current context, by that stream.
inline void uploadUnit(const kflags_unit& unit, const void* values, void* stream,
                       const std::string& place) {
  if (const char* const failure = unit.kflags_upload(values, stream))
    throw Error(joined("cannot write the run-time switches to ", place, ": ", failure));
}

class Upload {
 public:
  using Context = CudaDriver::Context;

  Upload(CudaDriver driver, std::vector<Context> contexts, std::vector<const kflags_unit*> units)
      : driver_(driver), contexts_(std::move(contexts)), units_(std::move(units)) {}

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

  void write(const void* values) const {
    try {
      for (const Context& context : contexts_) {
        driver_.within(context, [&] {
          for (const kflags_unit* unit : units_) uploadUnit(*unit, values, nullptr, context.name);
        });
      }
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
