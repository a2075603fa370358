// Walks the targets' deps, and resolves a variant for each distinct combination of their `set`s.
#include "kflags/resolve/target_graph.h"

#include <numeric>

namespace kflags {

ValueSet ValueSet::of(const Variant& variant) { return {"", {std::shared_ptr<void>(), &variant}}; }

const Variant& ValueSet::checked() const {
  if (!variant) throw Error(errors);
  return *variant;
}

TargetGraph::TargetGraph(const Variant& variant)
    : valueSets{ValueSet::of(variant)},
      variant_(variant),
      manifest_(*variant.manifest),
      assigned_(1),
      valueIndex_{{{}, 0}},
      instancesOf_(manifest_.targets.size()),
      isNamed_(manifest_.targets.size()) {
  std::for_each(manifest_.targetOrder.rbegin(), manifest_.targetOrder.rend(), [&](size_t i) {
    if (instancesOf_[i].empty() && variant.holds(manifest_.targets[i].when)) add(i, 0);
  });
  plainCount_ = instances.size();
  nameFrom(0);
}

// The index of the value set that is `outer` with the target's `set` on top. Adds it if it is new.
size_t TargetGraph::valuesUnder(size_t outer, const Target& target) {
  if (target.set.empty()) return outer;
  std::map<size_t, TargetValue> assigned = assigned_[outer];
  for (const Assignment& set : target.set) {
    const Setting& own = variant_.settings[set.index];
    assigned[set.index] = {&target, &set};
    // A value that the variant already has must not cause a second build of the deps.
    if (own.active && own.origin.expression == nullptr && own.value == set.value)
      assigned.erase(set.index);
  }
  std::map<size_t, Value> key;
  std::vector<TargetValue> values;
  for (const auto& [index, value] : assigned) {
    key[index] = value.assignment->value;
    values.push_back(value);
  }
  const auto [entry, added] = valueIndex_.try_emplace(key, valueSets.size());
  if (!added) return entry->second;
  ValueSet set{strf("{}+{}", valueSets[outer].suffix, target.name), nullptr};
  try {
    set.variant = std::make_shared<Variant>(
        resolve(variant_.manifest, variant_.selection, variant_.environment, values));
  } catch (const Error& failure) {
    set.errors = failure.diagnostics();
    for (Diagnostic& error : set.errors)
      error.note(target.where, "with the values of the target " + target.name);
  }
  assigned_.push_back(std::move(assigned));
  valueSets.push_back(std::move(set));
  return entry->second;
}

size_t TargetGraph::add(size_t target, size_t outer) {
  const Target& spec = manifest_.targets[target];
  const size_t values = valuesUnder(outer, spec);
  const auto [entry, added] = instancesOf_[target].try_emplace(values, instances.size());
  const size_t index = entry->second;
  if (!added) return index;
  if (index == kMostTargets) {
    throw Error(spec.where,
                strf("with {}, more than {} targets would be built", spec.name, kMostTargets),
                "a target counts once for each set of values that its users give it");
  }
  instances.push_back({&spec, values});
  const std::shared_ptr<const Variant> variant = valueSets[values].variant;
  for (const size_t dep : variant ? spec.deps : std::vector<size_t>()) {
    if (!variant->holds(manifest_.targets[dep].when)) continue;
    const size_t needed = add(dep, values);
    instances[index].deps.push_back(needed);
  }
  return index;
}

// Names the instances from `first` on. A target's bare name goes to its only instance, or else to
// the instance whose values no dependent target has changed.
void TargetGraph::nameFrom(size_t first) {
  for (size_t i = first; i < instances.size(); ++i) {
    const Target& target = *instances[i].target;
    const auto index = static_cast<size_t>(&target - manifest_.targets.data());
    const bool isPlain = !isNamed_[index] && (instancesOf_[index].size() == 1 ||
                                              instances[i].values == valuesUnder(0, target));
    isNamed_[index] = isNamed_[index] || isPlain;
    instances[i].name = isPlain ? target.name : target.name + valueSets[instances[i].values].suffix;
  }
}

std::vector<size_t> TargetGraph::all() const {
  std::vector<size_t> indices(plainCount_);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

size_t TargetGraph::named(const std::string& name) {
  const size_t target = manifest_.findTarget(name);
  for (const auto& [values, index] : instancesOf_[target]) {
    if (instances[index].name == name) return index;
  }
  const ExpressionPtr& when = manifest_.targets[target].when;
  if (!variant_.holds(when))
    throw Error(when->where,
                strf("the target {} is inactive in the configuration {}", name, variant_.name));
  const size_t first = instances.size();
  const size_t index = add(target, 0);
  nameFrom(first);
  return index;
}

}  // namespace kflags
