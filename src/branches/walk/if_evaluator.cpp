#include "walk/if_evaluator.h"

namespace kflags {
namespace {

constexpr size_t kMostExpansions = 512;  // Of one directive.
constexpr size_t kMostTermPairs = 20'000;

std::string headerNameOf(Tokens tokens) {
  std::string name = spellingOf(tokens);
  const bool isDelimited = name.size() > 2 && ((name[0] == '"' && name.back() == '"') ||
                                               (name[0] == '<' && name.back() == '>'));
  // Compilers differ in what they make of blanks between tokens.
  return isDelimited && (tokens.size() == 1 || !has(name, " ")) ? name : "";
}

}  // namespace

TermCases IfEvaluator::unknown(const std::string& text) {
  return TermCases(terms_.unknown(text, text, scope_.place()));
}

Formula IfEvaluator::truthOf(const DirectiveStep& test) {
  if (!test.name.ends_with("def")) return truthOf(valueOf(test.operands, {}));
  // Only some compilers and standards have #elifdef.
  if (test.operands.empty() || !test.operands[0].isWord() || test.name.starts_with("el"))
    return truthOf(unknown(joined('#', test.name)));
  const Formula truth = whereDefined(meaningsOf(test.operands[0]));
  return test.name == "ifdef" ? truth : !truth;
}

Formula IfEvaluator::truthOf(const TermCases& value) {
  Formula truth;
  for (const auto& [term, when] : value)
    truth |= when & comparisons_.compare("!=", term, terms_.constant({}));
  return truth;
}

TermCases IfEvaluator::valueOf(const Formula& truth) {
  TermCases value;
  value.add(terms_.constant(Number::of(1)), truth);
  value.add(terms_.constant({}), !truth);
  return value;
}

TermCases IfEvaluator::valueOfOpaque(Tokens call) {
  const std::string_view name = call[0].text;
  if (call.size() < 4 || !isOneOf(name, "__has_include __has_include_next"))
    return TermCases(terms_.unknown(spellingOf(call), std::string(name), scope_.place()));
  TermCases value;
  for (const auto& [header, when] : headerNamesIn(call.subspan(2, call.size() - 3)))
    value.add(header.empty() ? unknown(spellingOf(call)) : valueOf(scope_.hasHeader(name, header)),
              when);
  return value;
}

TermCases IfEvaluator::valueOf(Tokens operand, const std::vector<WordId>& open) {
  TermCases value;
  Formula rest = always();
  for (size_t round = 0; round < kMostExpansions && !rest.isFalse(); ++round) {
    MacroExpander expander(*this, MacroExpander::Purpose::kTest, rest, open);
    const std::optional<std::vector<Token>> tokens = expander.expand(operand);
    const std::optional<Condition> tree = tokens ? parseCondition("if", *tokens) : std::nullopt;
    value.add(tree ? evaluate(*tree, expander) : unknown(spellingOf(operand)), expander.assumed);
    rest = rest.without(expander.assumed);
  }
  if (!rest.isFalse()) value.add(unknown(spellingOf(operand)), rest);
  return value;
}

Cases<std::string> IfEvaluator::headerNamesIn(Tokens operands) {
  if (!operands.empty() && operands[0].kind == Token::Kind::kHeaderName)
    return Cases<std::string>(std::string(operands[0].text));
  Cases<std::string> names;
  Formula rest = always();
  for (size_t round = 0; round < kMostExpansions && !rest.isFalse(); ++round) {
    MacroExpander expander(*this, MacroExpander::Purpose::kHeaderName, rest, {});
    const std::optional<std::vector<Token>> tokens = expander.expand(operands);
    names.add(tokens ? headerNameOf(*tokens) : "", expander.assumed);
    rest = rest.without(expander.assumed);
  }
  names.add("", rest);
  return names;
}

// Of a word that is left after expansion.
TermCases IfEvaluator::wordValue(const std::string& word) {
  constexpr std::string_view kCxx = "__cplusplus";
  return valueOf(word == "true" ? whereDefined(meaningsOf({.text = kCxx, .word = hash64(kCxx)}))
                                : Formula());
}

TermCases IfEvaluator::evaluate(const Condition& node, const MacroExpander& expander) {
  if (node.kind == Condition::Kind::kOperator) return evaluateOperator(node, expander);
  if (node.kind == Condition::Kind::kName) {
    const TermCases* value = expander.valueCalled(node.text);
    return value != nullptr ? *value : wordValue(node.text);
  }
  // Anything but a number is an error, which only a compile will show.
  const std::optional<Number> number = readNumber(node.text);
  return number ? TermCases(terms_.constant(*number)) : unknown(node.text);
}

TermCases IfEvaluator::combine(const std::string& operation, const TermCases& left,
                               const TermCases& right) {
  if (left.size() * right.size() > kMostTermPairs) return unknown("a very long computation");
  TermCases value;
  for (const auto& a : left) {
    for (const auto& b : right) {
      const Formula both = a.when & b.when;
      if (both.isFalse()) continue;
      if (isComparison(operation)) {
        value.add(valueOf(comparisons_.compare(operation, a.value, b.value)), both);
      } else {
        value.add(terms_.combine(operation, a.value, b.value), both);
      }
    }
  }
  return value;
}

TermCases IfEvaluator::evaluateOperator(const Condition& node, const MacroExpander& expander) {
  const std::string& operation = node.text;
  const auto operand = [&](size_t i) { return evaluate(node.operands[i], expander); };
  const TermCases zero(terms_.constant({}));
  TermCases first = operand(0);
  if (operation == "!" || operation == "not") return valueOf(!truthOf(first));
  if (operation == "~") return combine("^", first, TermCases(terms_.constant(Number::of(-1))));
  if (node.operands.size() == 1) return operation == "-" ? combine("-", zero, first) : first;
  if (isOneOf(operation, "&& and || or")) {
    const bool isOr = isOneOf(operation, "|| or");
    const Formula left = truthOf(first);
    if (left == Formula::constant(isOr)) return valueOf(left);
    return valueOf(isOr ? left | truthOf(operand(1)) : left & truthOf(operand(1)));
  }
  if (operation != "?") return combine(operation, first, operand(1));

  // The result is unsigned if either choice is.
  const Formula test = truthOf(first);
  const std::array choices = {operand(1), operand(2)};
  TermCases value;
  for (size_t i = 0; i < choices.size(); ++i) {
    TermCases conversion;
    for (const auto& [other, when] : choices[1 - i])
      conversion.add(terms_.constant({0, other->number.isUnsigned}), when);
    value.add(combine("+", choices[i], conversion), i == 0 ? test : !test);
  }
  return value;
}

}  // namespace kflags
