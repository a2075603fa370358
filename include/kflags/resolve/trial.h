// A variant in which some switches are free, for trying many of their values quickly.
#pragma once

#include <map>

#include "kflags/resolve/variant.h"

namespace kflags {

// The overrides of a command line, each in a form that does not depend on how it was spelt.
using OverrideTexts = std::map<std::string, std::string>;

// A variant's name is that of its configurations, and a hash of these pieces in their keys' order.
std::string namePiece(const std::string& key, const std::string& text);
std::string variantName(const std::string& configs, std::string_view pieces);

// What a selection gives each switch, before any is found inactive or is computed. It need not be
// a valid variant.
struct GivenValues {
  GivenValues(std::shared_ptr<const Manifest> manifest, const Selection& selection,
              const Environment& environment);

  Variant variant;  // Has the layers and the overrides, and the origin of each value that they set.
  std::vector<std::optional<Value>>
      values;  // Nothing for a switch with an expression, or with none.
};

class Trial {
 public:
  // Throws for all that is wrong whatever the free switches are. Tests no constraint.
  Trial(std::shared_ptr<const Manifest> manifest, const Selection& selection,
        Environment environment, const std::vector<size_t>& free);

  // Its name has no hash. A switch that varies has a value only once it is settled.
  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const OverrideTexts& overrides() const { return overrides_; }

  // Whether the switch is free, or reads one that varies.
  [[nodiscard]] bool varies(size_t index) const { return varies_[index]; }

  void assign(size_t free, const Value& value) { given_[free].value = value; }

  // For a switch that varies, after those that it reads. Throws if it has no valid value.
  void settle(size_t index);

 private:
  OverrideTexts overrides_;
  Variant variant_;
  Environment environment_;
  std::vector<bool> assigned_;
  std::vector<bool> varies_;
  std::vector<Setting> given_;  // Before any is settled.
};

}  // namespace kflags
