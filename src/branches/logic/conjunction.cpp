#include "kflags/branches/conjunction.h"

#include <utility>

namespace kflags {

std::vector<size_t> Conjunction::partsOf(const Variables& variables) const {
  std::vector<size_t> parts;
  for (const Variable variable : variables) {
    if (variable < std::ssize(partOf_) && partOf_[variable] != kNoPart)
      parts.push_back(partOf_[variable]);
  }
  sortUnique(parts);
  return parts;
}

Formula Conjunction::with(const std::vector<size_t>& parts, Formula formula) const {
  if (isFalse_) return {};
  for (const size_t part : parts) formula &= parts_[part].formula;
  return formula;
}

bool Conjunction::allowsWithin(std::vector<size_t> parts, const Formula& formula) const {
  if (parts.empty()) return !isFalse_ && !formula.isFalse();
  const Formula& widest = parts_[widestOf(parts)].formula;
  std::erase(parts, widestOf(parts));
  return with(parts, formula).meets(widest);
}

size_t Conjunction::widestOf(const std::vector<size_t>& parts) const {
  return std::ranges::max(parts, {}, [&](size_t part) { return parts_[part].variables.size(); });
}

void Conjunction::merge(const std::vector<size_t>& parts, const Variables& variables,
                        Formula product) {
  isFalse_ = isFalse_ || product.isFalse();
  if (variables.empty()) return;
  const size_t kept = parts.empty() ? parts_.size() : widestOf(parts);
  if (parts.empty()) parts_.emplace_back();
  partOf_.resize(std::max(partOf_.size(), static_cast<size_t>(variables.back()) + 1), kNoPart);
  const auto adopt = [&](const Variables& more) {
    for (const Variable variable : more) {
      if (std::exchange(partOf_[variable], kept) != kept)
        parts_[kept].variables.push_back(variable);
    }
  };
  for (const size_t part : parts) {
    if (part != kept) adopt(std::exchange(parts_[part], {always(), {}}).variables);
  }
  adopt(variables);
  parts_[kept].formula = std::move(product);
}

void Conjunction::require(const Formula& formula) {
  const Variables variables = formula.variables();
  const std::vector<size_t> parts = partsOf(variables);
  merge(parts, variables, with(parts, formula));
}

// Fixes each variable that decides the formula at one point of the product. No parts are merged.
void Conjunction::requirePath(const Formula& formula, const Formula& product) {
  Point point;
  product.satisfyCheaply({}, point);
  for (const Variable variable : formula.pathAt(point))
    require(Formula::of(variable, variable < std::ssize(point) && point[variable]));
}

bool Conjunction::tryToMeet(const Formula& formula) {
  constexpr size_t kLargestMerge = 400;  // In nodes.
  const Variables variables = formula.variables();
  const std::vector<size_t> parts = partsOf(variables);
  if (!allowsWithin(parts, formula)) return false;
  if (!allowsWithin(parts, !formula)) return true;
  Formula product = with(parts, formula);
  const auto grows = [&] {
    const size_t size = product.nodeCount();
    return size > kLargestMerge &&
           (parts.size() != 1 || size > parts_[parts[0]].formula.nodeCount() + kLargestMerge / 8);
  };
  if (formula.isCube() ? parts.size() > 1 : grows()) {
    requirePath(formula, product);
  } else {
    merge(parts, variables, std::move(product));
  }
  return true;
}

bool Conjunction::allows(const Formula& formula) const {
  return allowsWithin(partsOf(formula.variables()), formula);
}

Formula Conjunction::about(const Variables& variables) const {
  return with(partsOf(variables), always());
}

Point Conjunction::cheapestPoint(std::span<const uint32_t> costs) const {
  Point point(std::max(costs.size(), partOf_.size()));
  for (const Part& part : parts_) part.formula.satisfyCheaply(costs, point);
  return point;
}

}  // namespace kflags
