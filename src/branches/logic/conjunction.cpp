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

// Does nothing and returns false if a diagram would become large, or grow much.
bool Conjunction::tryToMerge(const Formula& formula) {
  const size_t largest = form_ == Form::kLinked ? 30 : 400;  // In nodes.
  const Variables variables = formula.variables();
  const std::vector<size_t> parts = partsOf(variables);
  if (formula.isCube() && parts.size() > 1) return false;
  Formula product = with(parts, formula);
  const size_t before = parts.size() == 1 ? parts_[parts[0]].formula.nodeCount() : 0;
  const size_t growth = form_ == Form::kLinked ? 0 : largest / 8;
  if (variables.size() > 1 && product.nodeCount() > std::max(largest, before + growth))
    return false;
  merge(parts, variables, std::move(product));
  return true;
}

void Conjunction::require(const Formula& formula) {
  if (form_ == Form::kMerged) {
    const Variables variables = formula.variables();
    const std::vector<size_t> parts = partsOf(variables);
    return merge(parts, variables, with(parts, formula));
  }
  std::optional<Point> point = searchFrom(witness_, formula);
  isFalse_ = !point;
  if (!point) return;
  witness_ = std::move(*point);
  if (!tryToMerge(formula)) links_.push_back(formula);
}

// Fixes each variable that decides the formula at the point. No parts are merged.
void Conjunction::requirePath(const Formula& formula, const Point& point) {
  for (const Variable variable : formula.pathAt(point))
    tryToMerge(Formula::of(variable, variable < std::ssize(point) && point[variable]));
}

bool Conjunction::tryToMeet(const Formula& formula) {
  const std::vector<size_t> parts = partsOf(formula.variables());
  if (!allowsWithin(parts, formula)) return false;
  if (!allowsWithin(parts, !formula)) return true;
  if (form_ == Form::kLinked) {
    std::optional<Point> point = searchFrom(witness_, formula);
    if (!point) return false;
    witness_ = std::move(*point);
    if (!tryToMerge(formula)) requirePath(formula, witness_);
  } else if (!tryToMerge(formula)) {
    Point point;
    with(parts, formula).satisfyCheaply({}, point);
    requirePath(formula, point);
  }
  return true;
}

bool Conjunction::allows(const Formula& formula) const {
  return allowsWithin(partsOf(formula.variables()), formula) &&
         (links_.empty() || searchFrom(witness_, formula));
}

Formula Conjunction::about(const Variables& variables) const {
  return with(partsOf(variables), always());
}

Point Conjunction::cheapestPoint(std::span<const uint32_t> costs) const {
  Point point(std::max(costs.size(), partOf_.size()));
  for (const Part& part : parts_) part.formula.satisfyCheaply(costs, point);
  return searchFrom(point, always(), costs).value_or(witness_);
}

}  // namespace kflags
