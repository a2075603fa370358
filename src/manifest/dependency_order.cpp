// A depth-first search with its own stack, since a chain can be too long for recursion.
#include "dependency_order.h"

namespace kflags {
namespace {

Diagnostic cycleError(const DependencyGraph& graph, const std::vector<size_t>& cycle) {
  constexpr size_t kMostLinks = 50;
  Strings names;
  for (size_t i = 0; i < std::min(cycle.size(), kMostLinks); ++i) {
    names.push_back(graph.label(cycle[i]).text);
  }
  if (cycle.size() > kMostLinks) names.emplace_back("...");
  Diagnostic error(graph.label(cycle[0]).where,
                   strf("a cycle: {} -> {}", join(names, " -> "), names[0]));
  for (size_t i = 0; i < std::min(cycle.size(), kMostLinks); ++i) {
    error.note(graph.label(cycle[i]).where, strf("{} {} {}", names[i], graph.verb,
                                                 graph.label(cycle[(i + 1) % cycle.size()]).text));
  }
  return error;
}

}  // namespace

std::vector<size_t> dependencyOrder(const DependencyGraph& graph, Problems& problems) {
  enum class State { kNew, kOpen, kDone };
  std::vector<State> states(graph.size, State::kNew);
  std::vector<size_t> order;
  std::vector<size_t> path;
  std::vector<std::vector<size_t>> pending;
  const auto enter = [&](size_t node) {
    if (states[node] == State::kOpen) {
      const std::vector<size_t> cycle(std::find(path.begin(), path.end(), node), path.end());
      if (!graph.mayBeInCycle || !std::ranges::all_of(cycle, graph.mayBeInCycle))
        problems.add(cycleError(graph, cycle));
    } else if (states[node] == State::kNew) {
      states[node] = State::kOpen;
      path.push_back(node);
      pending.push_back(graph.edges(node));
      std::reverse(pending.back().begin(), pending.back().end());
    }
  };
  for (size_t root = 0; root < graph.size; ++root) {
    for (enter(root); !path.empty();) {
      if (pending.back().empty()) {
        states[path.back()] = State::kDone;
        order.push_back(path.back());
        path.pop_back();
        pending.pop_back();
      } else {
        const size_t next = pending.back().back();
        pending.back().pop_back();
        enter(next);
      }
    }
  }
  return order;
}

}  // namespace kflags
