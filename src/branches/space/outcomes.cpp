#include "space/outcomes.h"

#include "kflags/portable/evaluator.h"

namespace kflags {
namespace {

using NodeKind = Node::Kind;

struct ValueScope {
  struct Failure : std::exception {};

  [[nodiscard]] Value read(const Node& name) const { return values[name.index]; }
  static bool isActive(const Node& /*name*/) { return true; }
  static Failure failure(const Node& /*node*/, const std::string& /*message*/) { return {}; }

  std::span<const Value> values;
};

// A node like `model`, whose operands are literals of the types of its first operands.
Node withLiterals(const Node& model, size_t count) {
  Node node;
  node.kind = model.kind;
  node.word = model.word;
  node.type = model.type;
  node.operands.resize(count);
  for (size_t i = 0; i < std::min(count, model.operands.size()); ++i)
    node.operands[i].type = model.operands[i].type;
  return node;
}

// `values` are those of the operands, and null where one is not known.
void addResult(Node& operation, std::initializer_list<const std::optional<Value>*> values,
               const Formula& when, Outcomes& results) {
  if (when.isFalse()) return;
  auto operand = operation.operands.begin();
  for (const std::optional<Value>* value : values) {
    if (!*value) return results.add(std::nullopt, when);
    (operand++)->value = **value;
  }
  if (std::optional<Value> result = tryToEvaluate(operation, {}))
    results.add(std::move(result), when);
}

Outcomes combined(Node operation, const Outcomes& left, const Outcomes& right) {
  if (left.size() * right.size() > kMostCombinations) throw TooHard();
  Outcomes results;
  for (const auto& a : left) {
    for (const auto& b : right)
      addResult(operation, {&a.value, &b.value}, a.when & b.when, results);
  }
  return results;
}

// `decisive` is true for `||`, and false for `&&`.
Outcomes shortCircuited(bool decisive, const Outcomes& left, const Outcomes& right) {
  Outcomes results;
  results.add(Value(decisive), left.conditionOf(Value(decisive)));
  results.add(right, left.conditionOf(Value(!decisive)));
  const Formula unknown = left.conditionOf(std::nullopt);
  const Formula settled = right.conditionOf(Value(decisive));
  results.add(Value(decisive), unknown & settled);
  results.add(std::nullopt, unknown.without(settled));
  return results;
}

Outcomes chosenOutcomes(const Node& node, const SwitchOutcomes& switches) {
  Node operation = withLiterals(node, 3);
  Outcomes results;
  for (const auto& test : outcomesOf(node.operands[0], switches)) {
    for (const auto& one : outcomesOf(node.operands[test.value == Value(true) ? 1 : 2], switches))
      addResult(operation, {&test.value, &one.value, &one.value}, test.when & one.when, results);
  }
  return results;
}

Outcomes membershipOutcomes(const Node& node, const SwitchOutcomes& switches) {
  const Outcomes sought = outcomesOf(node.operands[0], switches);
  Outcomes results(Value(false));
  for (const Node& item : std::span(node.operands).subspan(1)) {
    results = shortCircuited(true, results,
                             combined(withLiterals(node, 2), sought, outcomesOf(item, switches)));
  }
  return results;
}

Outcomes countOutcomes(const Node& node, const SwitchOutcomes& switches) {
  Node sum = withLiterals(node, 2);
  sum.kind = NodeKind::kBinary;
  sum.word = "+";
  Outcomes results(Value(Integer(0)));
  for (const Node& operand : node.operands)
    results = combined(sum, results, outcomesOf(operand, switches));
  return results;
}

void addSwitchesIn(const Node& node, std::vector<size_t>& found) {
  if (node.kind == NodeKind::kName) found.push_back(node.index);
  for (const Node& operand : node.operands) addSwitchesIn(operand, found);
}

}  // namespace

Outcomes outcomesOf(const Node& node, const SwitchOutcomes& switches) {
  if (node.kind == NodeKind::kLiteral) return Outcomes(node.value);
  if (node.kind == NodeKind::kName) return switches.read(node.index);
  if (node.kind == NodeKind::kConditional) return chosenOutcomes(node, switches);
  if (node.kind == NodeKind::kIn) return membershipOutcomes(node, switches);
  if (node.word == "count") return countOutcomes(node, switches);
  Outcomes results;
  if (node.word == "active") {
    const Formula isActive = switches.isActive(node.operands[0].index);
    results.add(Value(true), isActive);
    results.add(Value(false), !isActive);
  } else if (node.operands.size() == 1) {
    Node operation = withLiterals(node, 1);
    for (const auto& one : outcomesOf(node.operands[0], switches))
      addResult(operation, {&one.value}, one.when, results);
  } else {
    results = outcomesOf(node.operands[0], switches);
    for (const Node& operand : std::span(node.operands).subspan(1)) {
      const Outcomes next = outcomesOf(operand, switches);
      results = isOneOf(node.word, "&& ||") ? shortCircuited(node.word == "||", results, next)
                                            : combined(withLiterals(node, 2), results, next);
    }
  }
  return results;
}

Formula mayBeTrue(const Outcomes& condition) {
  return condition.conditionOf(Value(true)) | condition.conditionOf(std::nullopt);
}

std::vector<size_t> switchesIn(const Node& node) {
  std::vector<size_t> found;
  addSwitchesIn(node, found);
  sortUnique(found);
  return found;
}

std::string textOf(const Node& node) {
  Strings parts;
  for (const Node& operand : node.operands) {
    const bool isCompound = operand.operands.size() > 1 && operand.kind != NodeKind::kCall;
    parts.push_back(isCompound ? "(" + textOf(operand) + ")" : textOf(operand));
  }
  switch (node.kind) {
    case NodeKind::kUnary: return node.word + parts[0];
    case NodeKind::kBinary: return strf("{} {} {}", parts[0], node.word, parts[1]);
    case NodeKind::kConditional: return strf("{} ? {} : {}", parts[0], parts[1], parts[2]);
    case NodeKind::kIn:
      return strf("{} in [{}]", parts[0], join({parts.begin() + 1, parts.end()}, ", "));
    case NodeKind::kCall: return strf("{}({})", node.word, join(parts, ", "));
    case NodeKind::kLiteral:
    case NodeKind::kName: break;
  }
  return node.word;
}

std::optional<Value> tryToEvaluate(const Node& node, std::span<const Value> values) {
  try {
    const ValueScope scope{values};
    return Evaluator<Node, ValueScope>(scope).valueOf(node);
  } catch (const ValueScope::Failure&) {
    return std::nullopt;
  }
}

std::optional<Value> tryToConvert(const Switch& spec, Value value) {
  try {
    value = convertValue(spec.type, std::move(value), {}, spec.name);
  } catch (const Error&) {
    return std::nullopt;
  }
  const bool isAllowed = spec.whyOutOfRange(value).empty() && spec.lists(value);
  return isAllowed ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace kflags
