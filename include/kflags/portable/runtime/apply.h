// Makes values the ones that macros and constants read, on the host and on every device.
#pragma once

#include "kflags/portable/runtime/hip_upload.h"
#include "kflags/portable/runtime/upload.h"
#include "kflags/portable/runtime/values.h"

namespace kflags::runtime {

// Where a variant keeps its run-time values.
struct Storage {
  kflags_store* own = nullptr;    // This program's or library's.
  const char* publicLayout = "";  // Of the start of it, which is all that installed headers have.
  const char* deviceSymbol = "";
};

// A string stays for good, as a thread may have kept its address. Applying holds the lock.
inline const char* lasting(const std::string& text) {
  static auto* const all = new std::set<std::string>;
  return all->insert(text).first->c_str();
}

inline void store(const SwitchShape& /*spec*/, const State& state, const char*& member) {
  member = lasting(std::get<std::string>(state.value));
}

template <typename Variant>
class Applier {
 public:
  // `modules` is nothing, or one handle.
  template <typename Values, typename... Handles>
  static void apply(const Values& values, [[maybe_unused]] Handles*... modules) {
    static std::mutex mutex;
    const std::lock_guard<std::mutex> lock(mutex);
    [[maybe_unused]] const std::vector<State>& states = values.checked();
    if constexpr (!std::is_void_v<typename Variant::Image>) {
      typename Variant::Image image{};
      {
        const UsualArithmetic usual;
        Variant::eachStored(image, [&](size_t index, auto& member) {
          store(Variant::model().switches[index], states[index], member);
        });
      }
      spread(Variant::storage(), &image, modules...);
    }
    values.confirm();
  }

 private:
  // Whether the store is this manifest's.
  static bool isOurs(const kflags_store& other) {
    const Storage storage = Variant::storage();
    const std::string_view layout = other.kflags_layout;
    if (other.kflags_manifest != Variant::model().name) return false;
    if (layout == storage.own->kflags_layout || layout == storage.publicLayout) return true;
    throw Error(joined("a library of this process has other run-time switches of '",
                       other.kflags_manifest, "'; compare the files with `kflags inspect`"));
  }

  template <typename... Handles>
  static void spread(const Storage& storage, const void* image,
                     [[maybe_unused]] Handles*... modules) {
    std::vector<kflags_store*> stores;
    std::vector<const kflags_unit*> cuda;
    HipUpload hip;
    for (kflags_store* one = nullptr; (one = kflags_store_after(one)) != nullptr;) {
      if (!isOurs(*one)) continue;
      stores.push_back(one);
      for (const kflags_unit* unit = one->kflags_units; unit != nullptr; unit = unit->kflags_next)
        unit->kflags_is_hip != 0 ? hip.add(*unit) : cuda.push_back(unit);
    }
    if (std::count(stores.begin(), stores.end(), storage.own) == 0)
      throw Error("the linker has dropped the section that leads to the run-time switches");

    constexpr bool kHasHipModule = (std::is_same_v<Handles, ihipModule_t> || ...);
    if constexpr (kHasHipModule) (hip.add(modules, storage.deviceSymbol), ...);
    hip.replace(storage.own->kflags_values, image);
    try {
      if constexpr (kHasHipModule) {
        uploadToCuda(storage, image, cuda);
      } else {
        uploadToCuda(storage, image, cuda, modules...);
      }
    } catch (const Error&) {
      hip.replace(image, storage.own->kflags_values);
      throw;
    }
    for (kflags_store* one : stores) adopt(*one, image);
  }

  template <typename... Handles>
  static void uploadToCuda(const Storage& storage, const void* image,
                           const std::vector<const kflags_unit*>& units, Handles*... modules) {
    const bool hasModule = sizeof...(modules) > 0;
    if (const auto driver = !units.empty() || hasModule ? CudaDriver::load() : std::nullopt) {
      Upload upload(*driver, driver->contexts());
      for (const kflags_unit* unit : units) upload.add(*unit);
      (upload.add(modules, storage.deviceSymbol), ...);
      upload.replace(storage.own->kflags_values, image);
    } else if (hasModule) {
      throw Error("there is no CUDA device for the module");
    }
  }

  static void adopt(kflags_store& one, const void* image) {
    std::memcpy(one.kflags_values, image, one.kflags_size);
    one.kflags_keeper = keep;
  }

  static void keep(kflags_store* one, kflags_event event) {
    const void* const values = one->kflags_values;
    if (event == kflags_store_loaded) {
      if (isOurs(*one)) adopt(*one, Variant::storage().own->kflags_values);
      return;
    }
    // A unit that has just been loaded is the first.
    std::vector<const kflags_unit*> cuda;
    HipUpload hip;
    for (const kflags_unit* unit = one->kflags_units; unit != nullptr;
         unit = event == kflags_unit_loaded ? nullptr : unit->kflags_next)
      unit->kflags_is_hip != 0 ? hip.add(*unit) : cuda.push_back(unit);
    hip.replace(values, values);
    const auto driver = !cuda.empty() ? CudaDriver::load() : std::nullopt;
    if (!driver) return;
    if (event == kflags_unit_loaded) {
      Upload upload(*driver, driver->contexts());
      upload.add(*cuda[0]);
      return upload.replace(values, values);
    }
    // Only the device that was reset: other threads may be resetting theirs.
    for (const kflags_unit* unit : cuda) {
      const char* const failure = unit->kflags_upload(values);
      if (failure != nullptr && failure != Upload::kNoCode)
        Upload::refuse("the device that was reset", failure);
    }
    if (const Upload::Context context = driver->current(); context.handle != nullptr)
      driver->wait(context);
  }
};

}  // namespace kflags::runtime
