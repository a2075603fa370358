// Gives the portable evaluator's failures their place.
#include "kflags/expr/expression.h"
#include "kflags/portable/evaluator.h"

namespace kflags {
namespace {

struct PlacedScope {
  [[nodiscard]] Value read(const Node& name) const { return operands.read(name.index, name.where); }
  [[nodiscard]] bool isActive(const Node& name) const { return operands.isActive(name.index); }
  static Error failure(const Node& node, std::string message) {
    return {node.where, std::move(message)};
  }

  const Operands& operands;
};

}  // namespace

Value evaluate(const Expression& expression, const Operands& operands) {
  const PlacedScope scope{operands};
  return Evaluator<Node, PlacedScope>(scope).valueOf(expression.root);
}

}  // namespace kflags
