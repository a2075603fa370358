// Writes values to the copies on AMD's devices: to all of them, or to none.
#pragma once

#include "kflags/portable/runtime/all_or_none.h"
#include "kflags/portable/runtime/driver.h"
#include "kflags/portable/runtime/stores.h"

struct ihipModule_t;

namespace kflags::runtime {

class HipUpload {
 public:
  void add(const kflags_unit& unit) { units_.push_back(&unit); }

  // A module is on the current device.
  void add(ihipModule_t* module, const char* symbol) {
    call("hipModuleGetGlobal", "the module lacks the run-time switches of this variant", &address_,
         &size_, module, symbol);
  }

  void replace(const void* before, const void* after) const {
    writeAllOrNone(before, after, [this](const void* values) { write(values); });
  }

 private:
  // A program that has a module has loaded HIP.
  template <typename... Arguments>
  static void call(const char* name, const char* failure, Arguments... arguments) {
#ifdef _WIN32
    const auto found = GetProcAddress(LoadLibraryA("amdhip64.dll"), name);
#else
    const void* const found = kflags_dlsym != nullptr ? kflags_dlsym(nullptr, name) : nullptr;
#endif
    if (found == nullptr) throw Error(joined("this program has no ", name));
    int (*function)(Arguments...) = nullptr;
    std::memcpy(&function, &found, sizeof function);
    if (const int status = function(arguments...); status != 0)
      throw Error(joined(failure, ": HIP's error ", std::to_string(status)));
  }

  void write(const void* values) const {
    for (const kflags_unit* unit : units_) {
      if (const char* const failure = unit->kflags_upload(values))
        throw Error(joined("cannot write the run-time switches to a device: ", failure));
    }
    if (address_ == nullptr) return;
    const char* const failure = "cannot write the run-time switches to a module";
    call("hipDeviceSynchronize", failure);
    call("hipMemcpyHtoD", failure, address_, values, size_);
    call("hipDeviceSynchronize", failure);
  }

  std::vector<const kflags_unit*> units_;
  void* address_ = nullptr;
  size_t size_ = 0;
};

}  // namespace kflags::runtime
