// A variant in which some switches are free, for trying many of their values quickly.
#pragma once

#include <map>

#include "kflags/resolve/variant.h"

namespace kflags {

// The overrides of a command line, in a canonical form that does not depend on their spelling.
using OverrideTexts = std::map<std::string, std::string>;

// A variant's name is the names of its configurations, plus a hash of `pieces`: the namePiece of
// each entry of OverrideTexts, concatenated in key order.
std::string namePiece(const std::string& key, const std::string& text);
std::string variantName(const std::string& configs, std::string_view pieces);

// The value that a selection gives each switch, before any `when` or expression is evaluated. The
// values need not form a valid variant.
struct GivenValues {
  GivenValues(std::shared_ptr<const Manifest> manifest, const Selection& selection,
              const Environment& environment);

  Variant variant;  // Has the layers and the overrides, and the origin of each value that they set.
  // For each switch. Empty if an expression would compute the value, or if nothing gives one.
  std::vector<std::optional<Value>> values;
};

class Trial {
 public:
  // Throws the errors that do not depend on the free switches. Tests no constraint.
  Trial(std::shared_ptr<const Manifest> manifest, const Selection& selection,
        Environment environment, const std::vector<size_t>& free);

  // The variant's name has no hash. A switch that varies has a value only after settle().
  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const OverrideTexts& overrides() const { return overrides_; }

  // Whether the switch is free, or reads one that varies.
  [[nodiscard]] bool varies(size_t index) const { return varies_[index]; }

  void assign(size_t free, const Value& value) { given_[free].value = value; }

  // Recomputes a switch that varies; settle its operands first. Throws if it has no valid value.
  void settle(size_t index);

 private:
  OverrideTexts overrides_;
  Variant variant_;
  Environment environment_;
  std::vector<bool> assigned_;
  std::vector<bool> varies_;
  std::vector<Setting> given_;  // The settings before any switch is settled.
};

}  // namespace kflags
