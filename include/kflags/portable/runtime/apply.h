// Makes values the ones that macros and constants read, on the host and on the devices in use.
#pragma once

#include "kflags/portable/runtime/hip_upload.h"
#include "kflags/portable/runtime/late_upload.h"
#include "kflags/portable/runtime/values.h"

namespace kflags::runtime {

// A string stays for good, as a thread may have kept its address.
inline const char* lasting(const std::string& text) {
  static std::mutex mutex;
  static auto* const all = new std::set<std::string>;
  const std::lock_guard<std::mutex> lock(mutex);
  return all->insert(text).first->c_str();
}

inline void store(const SwitchShape& /*spec*/, const State& state, const char*& member) {
  member = lasting(state.value.text());
}

// The lines NAME=value of `built`, but those of run-time switches as `present` has them.
inline std::string withPresentValues(const Model& model, const char* built,
                                     const std::string& present) {
  const auto lineIn = [](const std::string& text, const std::string& start) {
    const size_t at = text.find(start);
    return at == std::string::npos ? "" : text.substr(at, text.find('\n', at + 1) + 1 - at);
  };
  std::string text = joined('\n', built);
  for (const RunTimeSwitch& one : model.runTime) {
    const std::string start = joined('\n', model.switches[one.index].name, '=');
    const std::string line = lineIn(text, start);
    const std::string now = lineIn('\n' + present, start);
    if (!line.empty()) text = replaceAll(text, line, now.empty() ? "\n" : now);
  }
  return text.substr(1);
}

template <typename Variant>
class Applier {
 public:
  // `modules` is nothing, or one handle.
  template <typename Values, typename... Handles>
  static void apply(const Values& values, [[maybe_unused]] Handles*... modules) {
    const std::lock_guard<std::mutex> lock(state().mutex);
    [[maybe_unused]] const std::vector<State>& states = values.checked();
    if constexpr (kHasStorage) {
      typename Variant::Image image{};
      {
        const UsualArithmetic usual;
        Variant::eachStored(image, [&](size_t index, auto& member) {
          store(Variant::model().switches[index], states[index], member);
        });
      }
      const std::vector<kflags_store*> stores = storesSharing(Variant::storage());
      refuseChangeUnderGraphs(stores, image);
      spread(stores, &image, modules...);
      state().text = valueLines(Variant::model(), states);
    }
    values.confirm();
  }

  static void forgetGraphs() {
    if constexpr (kHasStorage) {
      const std::lock_guard<std::mutex> lock(state().mutex);
      for (kflags_store* one : storesSharing(Variant::storage())) one->kflags_has_graph = 0;
    }
  }

 private:
  static constexpr bool kHasStorage = !std::is_void_v<typename Variant::Image>;

  struct Applied {
    std::mutex mutex;
    std::string text;
    LateUpload late;
  };

  // Never destroyed, as a destructor of the program's may still launch a kernel.
  static Applied& state() {
    static auto* const applied = new Applied;
    return *applied;
  }

  // A graph keeps the launch sizes and arguments that the host computed from the old values.
  template <typename Image>
  static void refuseChangeUnderGraphs(const std::vector<kflags_store*>& stores, Image& image) {
    const auto hasGraph = [](const kflags_store* one) { return one->kflags_has_graph != 0; };
    if (std::none_of(stores.begin(), stores.end(), hasGraph)) return;
    const char* const present = static_cast<const char*>(Variant::storage().own->kflags_values);
    Variant::eachStored(image, [&](size_t index, const auto& member) {
      const char* const wanted = reinterpret_cast<const char*>(&member);
      if (isSame(member, present + (wanted - reinterpret_cast<const char*>(&image)))) return;
      throw Error(joined("cannot change ", Variant::model().switches[index].name,
                         ", as a graph was made with its present value; call willCaptureAgain() "
                         "first, and make the graph again afterwards"));
    });
  }

  template <typename Member>
  static bool isSame(const Member& member, const char* other) {
    if constexpr (std::is_pointer_v<Member>) {
      return std::string_view(member) == *reinterpret_cast<const Member*>(other);
    } else {
      return std::string_view(reinterpret_cast<const char*>(&member), sizeof member) ==
             std::string_view(other, sizeof member);
    }
  }

  template <typename... Handles>
  static void spread(const std::vector<kflags_store*>& stores, const void* image,
                     [[maybe_unused]] Handles*... modules) {
    const Storage storage = Variant::storage();
    const Units units(stores);
    constexpr bool kHasHipModule = (std::is_same_v<Handles, ihipModule_t> || ...);
    HipUpload hip(units.hip);
    if constexpr (kHasHipModule) (hip.add(modules, deviceSymbol().c_str()), ...);
    hip.replace(storage.own->kflags_values, image);
    try {
      if constexpr (kHasHipModule) {
        uploadToCuda(units, image);
      } else {
        uploadToCuda(units, image, modules...);
      }
    } catch (const Error&) {
      hip.replace(image, storage.own->kflags_values);
      throw;
    }
    keepLoaded(storage.own);  // The other stores will call its keeper.
    for (kflags_store* one : stores) adopt(*one, image);
  }

  static std::string deviceSymbol() {
    return joined(Variant::storage().deviceSymbolStart, Variant::storage().own->kflags_layout);
  }

  template <typename... Handles>
  static void uploadToCuda(const Units& units, const void* image, Handles*... modules) {
    constexpr bool kHasModule = sizeof...(modules) > 0;
    state().late.forgetAll();
    const std::optional<CudaDriver> driver = CudaDriver::find(
        kHasModule || units.needsEveryCudaDevice ? Load::kAlways : Load::kIfLoaded);
    if (!driver && kHasModule) throw Error("there is no CUDA device for the module");
    if (!driver) return;
    if (units.needsEveryCudaDevice) driver->useEveryDevice();
    const std::vector<CudaDriver::Context> contexts = driver->contextsInUse();
    Upload upload(*driver, contexts, units.cuda);
    (upload.add(modules, deviceSymbol().c_str()), ...);
    upload.replace(Variant::storage().own->kflags_values, image);
    state().late.remember(*driver, contexts);
  }

  static void adopt(kflags_store& one, const void* image) {
    std::memcpy(one.kflags_values, image, one.kflags_size);
    one.kflags_keeper = keep;
  }

  static std::vector<kflags_store*> keptStores() {
    std::vector<kflags_store*> stores;
    for (kflags_store* one = nullptr; (one = kflags_store_after(one)) != nullptr;) {
      if (one->kflags_keeper == Variant::storage().own->kflags_keeper) stores.push_back(one);
    }
    return stores;
  }

  // C calls this, also from the constructors of a library, so nothing may be thrown.
  static int keep(kflags_store* one, kflags_event event, kflags_call* call) noexcept try {
    const Storage storage = Variant::storage();
    if (event == kflags_launching || event == kflags_context_used) {
      kflags_call none{};
      state().late.prepare(storage, call != nullptr ? *call : none, [] { return keptStores(); });
    } else if (event == kflags_text_wanted) {
      call->kflags_text =
          lasting(withPresentValues(Variant::model(), call->kflags_text, state().text));
    } else if (event == kflags_store_loaded) {
      if (shares(storage, *one)) adopt(*one, storage.own->kflags_values);
    } else {
      state().late.forgetAll();
      if (event != kflags_module_unloaded) uploadWithoutHooks(*one, event);
    }
    return 0;
  } catch (const std::exception& error) {
    constexpr int kUnknownError = 999;  // For CUDA and HIP alike.
    std::fprintf(stderr, "kflags: %s\n", error.what());
    return kUnknownError;
  }

  // Nothing will announce the launches of these units, so they need the values now.
  static void uploadWithoutHooks(const kflags_store& one, kflags_event event) {
    Units units({});
    // A unit that has just been loaded is the first.
    for (const kflags_unit* unit = one.kflags_units; unit != nullptr;
         unit = event == kflags_unit_loaded ? nullptr : unit->kflags_next) {
      if (unit->kflags_kind != kflags_hooked_cuda_unit) units.add(*unit);
    }
    const void* const values = one.kflags_values;
    HipUpload(units.hip).replace(values, values);
    const auto driver = !units.cuda.empty() ? CudaDriver::find(Load::kAlways) : std::nullopt;
    if (!driver) return;
    if (event == kflags_unit_loaded) {
      driver->useEveryDevice();
      return Upload(*driver, driver->contextsInUse(), units.cuda).replace(values, values);
    }
    // Only the device that was reset: other threads may be resetting theirs.
    for (const kflags_unit* unit : units.cuda)
      uploadUnit(*unit, values, nullptr, "the device that was reset");
    if (const Upload::Context context = driver->current(); context.handle != nullptr)
      driver->wait(context);
  }
};

}  // namespace kflags::runtime
