// A variant's active targets, each once for every set of values that it is needed with.
#pragma once

#include <map>

#include "kflags/resolve/variant.h"

namespace kflags {

// The variant's values, or those with the `set` of some targets on top.
struct ValueSet {
  static ValueSet of(
      const Variant& variant);  // Does not own `variant`, which must outlive the result.

  std::string suffix;  // Names the targets whose `set` applies: "+gpu". Empty if none does.
  std::shared_ptr<const Variant> variant;  // Null if the values are not valid.
  std::vector<Diagnostic> errors = {};

  [[nodiscard]] const Variant& checked() const;  // Throws `errors` if the values are not valid.
};

// A target, built with one set of values.
struct TargetInstance {
  const Target* target;
  size_t values;  // Index into TargetGraph::valueSets.
  // The target's name. All but one instance of a target have the value set's suffix appended.
  std::string name = {};
  std::vector<size_t> deps = {};  // Indices of the active deps' instances, in the order written.
};

// The variant must outlive the graph.
class TargetGraph {
 public:
  explicit TargetGraph(const Variant& variant);

  // What a plain build makes: each target that no other needs, and its deps.
  [[nodiscard]] std::vector<size_t> all() const;

  // The index of the instance with this name, which is added if need be. Throws if the target is
  // unknown or inactive.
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
  std::vector<bool> isNamed_;  // For each target: an instance has taken its bare name.
  size_t plainCount_ = 0;      // How many instances, from the first, a plain build makes.
};

}  // namespace kflags
