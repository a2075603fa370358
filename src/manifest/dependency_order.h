// Sorts switches, configurations or targets topologically, and reports their cycles.
#pragma once

#include <functional>

#include "kflags/manifest/manifest.h"

namespace kflags {

// A directed graph whose nodes are the indices below `size`.
struct DependencyGraph {
  size_t size;
  std::function<std::vector<size_t>(size_t)> edges;  // The nodes that a node depends on.
  std::function<Word(size_t)> label;                 // A node's name and location, for messages.
  std::string_view verb;                             // What an edge means: "reads", "extends".
  std::function<bool(size_t)> mayBeInCycle = {};     // A cycle of only such nodes is no error.
};

// Returns every node, each after the nodes that it depends on. A cycle adds an error to `problems`,
// and its nodes are still in the result.
std::vector<size_t> dependencyOrder(const DependencyGraph& graph, Problems& problems);

}  // namespace kflags
