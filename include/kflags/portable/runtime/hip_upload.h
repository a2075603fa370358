// Writes values to the copies on AMD's devices: to all of them, or to none.
#pragma once

#include "kflags/portable/runtime/all_or_none.h"
#include "kflags/portable/runtime/shared_library.h"

struct ihipModule_t;

namespace kflags::runtime {

class HipUpload {
 public:
  explicit HipUpload(std::vector<const kflags_unit*> units) : units_(std::move(units)) {}

  // A module is on the current device.
  void add(ihipModule_t* module, const char* symbol) {
    call("hipModuleGetGlobal", "the module lacks the run-time switches of this variant", &address_,
         &size_, module, symbol);
  }

  void replace(const void* before, const void* after) const {
    writeAllOrNone(before, after, [this](const void* values) { write(values); });
  }

 private:
  // A program that has a module has loaded HIP. From ROCm 6 on, the DLL's name has its release.
  static void* library() {
#ifdef _WIN32
    for (int release = 20; release >= 6; --release) {
      const std::string name = joined("amdhip64_", std::to_string(release), ".dll");
      if (void* const found = openLibrary(name.c_str(), Load::kIfLoaded)) return found;
    }
    return openLibrary("amdhip64.dll", Load::kAlways);
#else
    return nullptr;  // To dlsym, that is the whole process.
#endif
  }

  template <typename... Arguments>
  static void call(const char* name, const char* failure, Arguments... arguments) {
    const auto function = functionIn<Arguments...>(library(), name);
    if (function == nullptr) throw Error(joined("this program has no ", name));
    if (const int status = function(arguments...); status != 0)
      throw Error(joined(failure, ": HIP's error ", std::to_string(status)));
  }

  void write(const void* values) const {
    for (const kflags_unit* unit : units_) {
      if (const char* const failure = unit->kflags_upload(values, nullptr))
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
