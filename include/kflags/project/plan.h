// What a variant's targets are made of. Planning lists folders, but runs no compiler.
#pragma once

#include "kflags/project/project.h"
#include "kflags/toolchain/driver.h"

namespace kflags {

// What a group of sources is compiled with.
struct Profile {
  Options options;
  Language language;
  Product product;
  const HostDriver* host;  // For CUDA, the one behind nvcc.
  bool positionIndependent = false;
  std::string anchor = {};  // That of its target.
  bool usesNvrtc = false;
  bool reportsUsage = false;  // Its messages have ptxas's figures.

  [[nodiscard]] const Driver& driver() const {
    return language == Language::kCuda ? nvccDriver() : *host;
  }
  [[nodiscard]] Backend backend() const { return usesNvrtc ? Backend::kNvrtc : driver().backend(); }
  [[nodiscard]] std::string_view outputExtension() const {
    return product == Product::kObject ? host->objectExtension() : imageExtension(product);
  }
};

struct Unit {
  std::string source;  // As written, so relative to the manifest unless absolute.
  size_t profile;
  std::string output;  // Relative to the variant's folder, as are artifacts.
};

struct TargetPlan {
  const Target* target;
  std::vector<size_t> units;
  std::vector<size_t> libraries;  // All that it links, as indices of Plan::targets, users first.
  Options options;                // For linking, with what its libraries pass on.
  Strings artifacts;

  // For a guarded static library: a symbol that each of its objects refers to, and that the object
  // with the guard defines.
  std::string anchor;

  const HostDriver* host = nullptr;  // That links it.

  // For a target that is linked.
  [[nodiscard]] Binary binary() const { return static_cast<Binary>(target->kind); }
};

struct Plan {
  std::vector<Profile> profiles;
  std::vector<Unit> units;
  std::vector<TargetPlan> targets;  // Each after its deps.
};

// For the named targets and their deps, or for every active one if `names` is empty.
Plan makePlan(const Project& project, const Variant& variant, const Strings& names);

// A member named after the target: its kind, its link, and its sources grouped by their options.
void writeTarget(JsonWriter& json, const Project& project, const Plan& plan,
                 const TargetPlan& target);

}  // namespace kflags
