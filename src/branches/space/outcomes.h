// Computes an expression of the manifest for all values of the switches at once.
#pragma once

#include "kflags/branches/cases.h"
#include "kflags/manifest/manifest.h"

namespace kflags {

// An empty value is one that is not known. There is no case where the computation is an error.
using Outcomes = Cases<std::optional<Value>>;

struct SwitchOutcomes {
  std::function<Outcomes(size_t index)> read;
  std::function<Formula(size_t index)> isActive;
};

// Throws TooHard rather than combine this many cases.
inline constexpr size_t kMostCombinations = 250'000;

Outcomes outcomesOf(const Node& node, const SwitchOutcomes& switches);

// Where a condition is true, or is not known.
Formula mayBeTrue(const Outcomes& condition);

// The switches that the node names, once each.
std::vector<size_t> switchesIn(const Node& node);

// The node in the manifest's words.
std::string textOf(const Node& node);

// Nothing if the computation is an error. Every switch counts as active.
std::optional<Value> tryToEvaluate(const Node& node, std::span<const Value> values);

// The value as one of the switch's type; nothing if the switch does not allow it.
std::optional<Value> tryToConvert(const Switch& spec, Value value);

}  // namespace kflags
