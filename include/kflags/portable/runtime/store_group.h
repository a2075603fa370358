// The stores of a process that share one set of run-time values.
#pragma once

#include "kflags/portable/runtime/shared_library.h"

namespace kflags::runtime {

// Where a variant keeps its run-time values.
struct Storage {
  kflags_store* own = nullptr;    // This program's or library's.
  const char* publicLayout = "";  // Of the start of it, which is all that installed headers have.
  const char* deviceSymbolStart = "";  // With a layout after it, the name of a module's copy.
};

enum class Kinship {
  kSharing,   // Values that are valid for one are valid for the other, and it gets them.
  kSeparate,  // Of another manifest, or of another variant that is loaded beside this one.
  kClashing   // Part of the same program, but unable to take its values.
};

inline Kinship kinshipOf(const Storage& storage, const kflags_store& other) {
  const kflags_store& own = *storage.own;
  if (std::string_view(other.kflags_manifest) != own.kflags_manifest) return Kinship::kSeparate;
  const std::string_view layout = other.kflags_layout;
  const bool fits = (layout == own.kflags_layout || layout == storage.publicLayout) &&
                    std::string_view(other.kflags_rules) == own.kflags_rules;
  bool isSeparate = false;
  withModuleOf(&own, [&](const kflags_module& a) {
    withModuleOf(&other, [&](const kflags_module& b) {
      std::array<const char*, 2> rows{};
      isSeparate = *a.kflags_path != 0 && *b.kflags_path != 0 &&
                   (!fits || kflags_modules_differ(&a, &b, rows.data()) != 0) &&
                   kflags_are_linked(&own, &other) == 0;
    });
  });
  if (isSeparate) return Kinship::kSeparate;
  return fits ? Kinship::kSharing : Kinship::kClashing;
}

// Throws if the store clashes.
inline bool shares(const Storage& storage, const kflags_store& other) {
  const Kinship kinship = kinshipOf(storage, other);
  if (kinship != Kinship::kClashing) return kinship == Kinship::kSharing;
  throw Error(joined("a library of this process has other run-time switches of '",
                     other.kflags_manifest, "'; compare the files with `kflags inspect`"));
}

inline std::vector<kflags_store*> storesSharing(const Storage& storage) {
  std::vector<kflags_store*> stores;
  for (kflags_store* one = nullptr; (one = kflags_store_after(one)) != nullptr;) {
    if (shares(storage, *one)) stores.push_back(one);
  }
  if (std::count(stores.begin(), stores.end(), storage.own) == 0)
    throw Error("the linker has dropped the section that leads to the run-time switches");
  return stores;
}

struct Units {
  explicit Units(const std::vector<kflags_store*>& stores) {
    for (const kflags_store* one : stores) {
      for (const kflags_unit* unit = one->kflags_units; unit != nullptr; unit = unit->kflags_next)
        add(*unit);
    }
  }

  void add(const kflags_unit& unit) {
    (unit.kflags_kind == kflags_hip_unit ? hip : cuda).push_back(&unit);
    needsEveryCudaDevice = needsEveryCudaDevice || unit.kflags_kind == kflags_plain_cuda_unit;
  }

  std::vector<const kflags_unit*> cuda;
  std::vector<const kflags_unit*> hip;
  bool needsEveryCudaDevice = false;
};

}  // namespace kflags::runtime
