// Has the real compilers describe the types and constants of each unit, and compares them between
// host units, host passes and device passes.
#pragma once

#include "kflags/engine/survey.h"
#include "kflags/lint/findings.h"

namespace kflags {

// What one pass of one unit makes of a type or a constant.
struct SideSummary {
  std::string unit;
  std::string pass;        // "host", or an architecture.
  uint64_t size = 0;       // In bytes, for a type.
  std::string value = {};  // For a constant.

  static auto fields(auto& self) { return std::tie(self.unit, self.pass, self.size, self.value); }
};

struct LayoutFinding {
  Finding finding;
  std::vector<SideSummary> sides;
  std::string through;  // The kernel, function or variable; empty if nothing crosses.
  std::string cause;    // The macro or option; empty if it cannot be told.
};

// Something that could not be compared.
struct LayoutGap {
  enum class Kind : uint8_t { kUnit, kKernel, kType, kConstant };

  Kind kind;
  std::string name;
  std::string reason;
  // For a unit whose layouts should have been read, but were not: what its compiler said.
  std::string failure = {};

  bool operator==(const LayoutGap&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.kind, self.name, self.reason, self.failure);
  }
};

bool areAllRead(const std::vector<LayoutGap>& gaps);  // Whether none is a failure.

struct LayoutReport {
  std::vector<LayoutFinding> findings;
  std::vector<LayoutFinding> notes;  // Differences that cross nowhere.
  std::vector<LayoutGap> gaps;
  size_t hostUnits = 0;  // That were read.
  size_t cudaUnits = 0;
  size_t compiledUnits = 0;  // The cache had the others.
  size_t crossings = 0;      // Kernels, functions and variables.
  size_t silenced = 0;

  [[nodiscard]] bool isComplete() const { return areAllRead(gaps); }

  // Writes members of an object.
  void write(JsonWriter& json) const;
  // For the console: what was compared, and what was not.
  [[nodiscard]] std::string summary() const;
};

// For the request's targets. Writes the variant's generated files.
LayoutReport verifyLayouts(const Subject& subject, const BuildRequest& request, Console& console);

// `database` is what `audit` takes. `project`, which may be null, only gives its `ignore` list.
// Throws if every unit is for cl.exe.
LayoutReport auditLayouts(const std::string& database, const Project* project,
                          const BuildRequest& request, Console& console);

}  // namespace kflags
