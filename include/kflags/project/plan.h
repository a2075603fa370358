// What a variant's targets are made of. Planning lists folders, but runs no compiler.
#pragma once

#include "kflags/project/project.h"
#include "kflags/resolve/target_graph.h"
#include "kflags/toolchain/compile_command.h"

namespace kflags {

struct Profile : CompileProfile {
  std::string anchor = {};       // TargetPlan::anchor of the profile's target.
  size_t values = 0;             // An index of Plan::valueSets, as in the structs below.
  bool isForModuleUnit = false;  // No code may come before the first line of such a source.
};

struct Unit {
  std::string source;  // As written, so relative to the manifest unless absolute.
  size_t profile;
  std::string output;  // Relative to the variant's folder, as are artifacts.
};

// A source of an opencl target. It has no object, but is embedded as text.
struct OpenclUnit {
  const Target* target;
  std::string source;
  Options options;
  size_t values;
};

struct TargetPlan {
  const Target* target;
  std::string name;  // See TargetInstance.
  size_t values;
  std::vector<size_t> units = {};
  Options options = {};  // For linking, with what its libraries pass on.
  Strings artifacts = {};

  // These are indices of Plan::targets.
  std::vector<size_t> deps = {};
  std::vector<size_t> libraries = {};  // All that it links: as written, but users first.
  std::vector<size_t> archives = {};   // The static libraries behind no shared library.
  std::vector<size_t> wholeArchives = {};

  // For a guarded static library: a symbol that each of its objects refers to, and that the object
  // with the guard defines.
  std::string anchor = {};

  const HostDriver* host = nullptr;  // The compiler that links the target.

  // The target's own OpenCL units, and those of the opencl targets among its deps.
  std::vector<size_t> openclUnits = {};

  [[nodiscard]] bool isLinked() const { return target->isLinked(); }
  // For a target that is linked.
  [[nodiscard]] Binary binary() const { return static_cast<Binary>(target->kind); }
};

struct Plan {
  std::vector<ValueSet> valueSets;  // A set that no target uses may be invalid.
  std::vector<Profile> profiles;
  std::vector<Unit> units;
  std::vector<OpenclUnit> openclUnits;
  std::vector<TargetPlan> targets;  // Each after its deps, but in a cycle of static libraries.

  [[nodiscard]] const Variant& variantOf(size_t values) const {
    return valueSets[values].checked();
  }
};

// For the named targets and their deps, or for every active one if `names` is empty. It refers to
// the variant.
Plan makePlan(const Project& project, const Variant& variant, const Strings& names);

// How a source of the target is compiled. A source of no known language counts as C++.
CompileProfile profileOf(const Project& project, const Target& target, const Word& source,
                         Options options);

// The target's own units, and those of its `archives`.
std::vector<size_t> unitsWithArchives(const Plan& plan, const TargetPlan& target);

// A member named after the target: its kind, its link, and its sources grouped by their options.
void writeTarget(JsonWriter& json, const Project& project, const Plan& plan,
                 const TargetPlan& target);

}  // namespace kflags
