// What a switch is called in code, and which values it may have.
#pragma once

#include <optional>

#include "kflags/portable/types.h"

namespace kflags {

// A set of compilers. The host compiler and nvcc always go together.
struct Audience {
  bool host = true;
  bool nvrtc = true;
  bool opencl = true;

  bool operator==(const Audience& other) const {
    return host == other.host && nvrtc == other.nvrtc && opencl == other.opencl;
  }
  bool operator!=(const Audience& other) const { return !(*this == other); }
};

// What `emit` says. The last is for a flag whose macro has no body.
enum class EnumStyle { kIndex, kToken, kFlags, kEmpty };

struct SwitchShape {
  std::string name;
  Type type = Type::kFlag;
  std::string doc;
  bool derived = false;

  std::optional<Value> min;
  std::optional<Value> max;
  std::vector<Value> values;

  // For an enum, each has one element for each value.
  Strings choices;
  Strings choiceMacros;  // An empty one stands for no macro.
  EnumStyle style = EnumStyle::kIndex;

  // Each of these names is empty where there is no such thing.
  std::string macro;
  std::string macroParameters;  // "(p,i)"
  std::string constant;
  std::string enumClass;

  std::string openclKeyword;  // A macro that OpenCL would get, and cannot take.

  Audience audience;
  bool namesOpencl = false;  // A `jit` says so, rather than the default.
  bool jitOnly = false;
  bool sourceMayChange = false;
  bool early = false;
  bool isGuarded = true;  // Otherwise objects that differ in it may be linked.

  // The place of a value among `values`, or else their number.
  [[nodiscard]] size_t placeOf(const Value& value) const {
    return static_cast<size_t>(std::find(values.begin(), values.end(), value) - values.begin());
  }

  // Why `min` and `max` do not allow the value; empty if they do.
  [[nodiscard]] std::string whyOutOfRange(const Value& value) const {
    if (!(min && value < *min) && !(max && value > *max)) return {};
    if (!max) return "its minimum is " + valueText(type, *min);
    if (!min) return "its maximum is " + valueText(type, *max);
    return joined("its range is ", valueText(type, *min), " to ", valueText(type, *max));
  }

  [[nodiscard]] bool lists(const Value& value) const {
    return values.empty() || placeOf(value) < values.size();
  }
};

}  // namespace kflags
