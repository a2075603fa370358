// A variant's active targets, each once for every set of values that it is needed with.
#pragma once

#include <map>

#include "kflags/resolve/variant.h"

namespace kflags {

// The variant's values, or those with the `set` of some targets on top.
struct ValueSet {
  static ValueSet of(const Variant& variant);  // Refers to it.

  std::string suffix;  // "+gpu", after the targets that give it. Empty for the variant's own.
  std::shared_ptr<const Variant> variant;  // Null if the values are not valid.
  std::vector<Diagnostic> errors = {};

  [[nodiscard]] const Variant& checked() const;  // Throws those errors.
};

struct TargetInstance {
  const Target* target;
  size_t values;
  std::string name = {};  // The target's; for all but one of its instances, with the suffix.
  std::vector<size_t> deps = {};  // The active ones, in the order written.
};

// Refers to the variant.
class TargetGraph {
 public:
  explicit TargetGraph(const Variant& variant);

  // What a plain build makes: each target that no other needs, and what those need.
  [[nodiscard]] std::vector<size_t> all() const;

  // The instance that the name means. Throws if there is no such target, or if it is inactive.
  size_t named(const std::string& name);

  std::vector<ValueSet> valueSets;  // The first is the variant's own.
  std::vector<TargetInstance> instances;

 private:
  size_t valuesUnder(size_t outer, const Target& target);
  size_t add(size_t target, size_t outer);
  void nameFrom(size_t first);

  const Variant& variant_;
  const Manifest& manifest_;
  std::vector<std::map<size_t, TargetValue>> assigned_;  // For each set of values, by switch.
  std::map<std::map<size_t, Value>, size_t> valueIndex_;
  std::vector<std::map<size_t, size_t>> instancesOf_;  // For each target, by its values.
  std::vector<bool> isNamed_;
  size_t plainCount_ = 0;
};

}  // namespace kflags
