// Runs the portable evaluator, and gives its errors a location in the manifest.
#include "kflags/expr/expression.h"
#include "kflags/portable/evaluator.h"

namespace kflags {
namespace {

struct LocatedScope {
  [[nodiscard]] Value read(const Node& name) const { return operands.read(name.index, name.where); }
  [[nodiscard]] bool isActive(const Node& name) const { return operands.isActive(name.index); }
  static Error failure(const Node& node, std::string message) {
    return {node.where, std::move(message)};
  }

  const Operands& operands;
};

}  // namespace

Value evaluate(const Expression& expression, const Operands& operands) {
  const LocatedScope scope{operands};
  return Evaluator<Node, LocatedScope>(scope).valueOf(expression.root);
}

}  // namespace kflags
