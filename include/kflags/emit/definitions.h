// What each switch becomes in C and C++. Every generated file, option list and cache key is made
// from this one description, so they cannot disagree.
#pragma once

#include "kflags/emit/source_text.h"
#include "kflags/resolve/variant.h"

namespace kflags {

struct Macro {
  std::string name;
  std::optional<std::string> body;  // Nothing if the macro must stay undefined.
  std::optional<Integer> number;    // Its value, if the preprocessor can compare that.
};

// When a switch gets its value.
enum class Binding { kCompile };

struct Definition {
  const Switch* spec = nullptr;      // Its name and type.
  const Setting* setting = nullptr;  // Its value.
  Binding binding = Binding::kCompile;
  std::vector<Macro> macros;

  // C++ declarations, each empty where there is none.
  std::string enumClass;
  std::string constant;        // "int kRadius = 8"
  std::string pragmaConstant;  // Has the macro's name, for `#pragma unroll NAME`.

  std::string kflagName;  // KFLAG(kflagName) gives kflagBody.
  std::string kflagBody;

  [[nodiscard]] Audience macroAudience() const {
    return {!spec->jitOnly, spec->audience.nvrtc, spec->audience.opencl};
  }
};

// `#if` cannot compare a float, string or token with a -D, so the header refuses one. When kflags
// passes such a -D itself, it adds this macro, whose value is a checksum of them all.
struct ChecksumMacro {
  std::string name;
  std::string value;
};

struct Definitions {
  // For kConsumers, of an installed library, `switches` lacks the private ones. That throws an
  // Error if a token names one.
  enum class For { kProject, kConsumers };
  explicit Definitions(const Variant& resolved, For whom = For::kProject);

  enum class Which { kAll, kEarly };

  // The -D options for a compiler, before it encodes them.
  [[nodiscard]] std::vector<MacroDefinition> forBackend(Backend backend, Which which) const;

  [[nodiscard]] const ChecksumMacro& checksumFor(const Switch& spec) const {
    return spec.early ? earlyChecksum : checksum;
  }

  // Null for a private switch that is left out.
  [[nodiscard]] const Definition* find(const Switch& spec) const;

  const Variant& variant;
  std::vector<Definition> switches;
  std::string text;  // A line NAME=value for each switch that has a value.
  ChecksumMacro checksum;
  ChecksumMacro earlyChecksum;
};

// A macro's body as OpenCL C needs it, where `LL` would be 128 bits wide.
std::string openclBody(Type type, const std::string& body);

}  // namespace kflags
