#include "space/switch_order.h"

namespace kflags {
namespace {

using Tie = std::vector<size_t>;  // The switches that one rule names.

std::vector<Tie> tiesOf(const Manifest& manifest) {
  std::vector<Tie> ties;
  for (size_t i = 0; i < manifest.switches.size(); ++i)
    ties.emplace_back(manifest.switches[i].reads()).push_back(i);
  for (const Constraint& constraint : manifest.constraints) {
    Tie& tie = ties.emplace_back(constraint.require->reads);
    if (constraint.when) extend(tie, constraint.when->reads);
  }
  for (Tie& tie : ties) sortUnique(tie);
  std::erase_if(ties, [](const Tie& tie) { return tie.size() < 2; });
  return ties;
}

}  // namespace

// A tie is open while only some of its switches have a place. Each step takes the switch that
// leaves the fewest open.
std::vector<size_t> orderOfSwitches(const Manifest& manifest) {
  constexpr size_t kMostCompared = 200;
  const std::vector<Tie> ties = tiesOf(manifest);
  std::vector<std::vector<size_t>> tiesWith(manifest.switches.size());
  for (size_t tie = 0; tie < ties.size(); ++tie) {
    for (const size_t member : ties[tie]) tiesWith[member].push_back(tie);
  }
  std::vector<size_t> placedMembers(ties.size());
  const auto opening = [&](size_t candidate) {
    int balance = 0;
    for (const size_t tie : tiesWith[candidate])
      balance += placedMembers[tie] == 0 ? 1 : placedMembers[tie] + 1 == ties[tie].size() ? -1 : 0;
    return balance;
  };

  std::vector<size_t> order;
  std::vector<bool> isMet(tiesWith.size());
  for (const size_t first : manifest.evaluationOrder) {
    if (isMet[first]) continue;
    isMet[first] = true;
    for (std::vector<size_t> waiting = {first}; !waiting.empty();) {
      const auto latest = std::span(waiting).last(std::min(waiting.size(), kMostCompared));
      std::swap(*std::ranges::min_element(latest, {}, opening), waiting.back());
      order.push_back(waiting.back());
      waiting.pop_back();
      for (const size_t tie : tiesWith[order.back()]) {
        if (placedMembers[tie]++ > 0) continue;
        for (const size_t member : ties[tie]) {
          if (!isMet[member]) waiting.push_back(member);
          isMet[member] = true;
        }
      }
    }
  }
  return order;
}

}  // namespace kflags
