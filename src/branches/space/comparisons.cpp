#include "space/comparisons.h"

#include "space/switch_wording.h"

namespace kflags {
namespace {

// Whether the preprocessor gives the term the value that exact arithmetic does.
bool isExact(const Term& term, bool isComparedUnsigned) {
  if (term.kind == Term::Kind::kConstant)
    return isSmall(term.number.asSigned()) && !(isComparedUnsigned && term.number.asSigned() < 0);
  if (term.kind != Term::Kind::kLinear) return false;
  const Switch& spec = *term.slot->spec;
  const bool isWide = spec.type == Type::kInt64 || spec.type == Type::kUint64;
  if (!isSmall(term.scale) || !isSmall(term.offset) ||
      (isWide && (term.scale != 1 || term.offset != 0)))
    return false;
  const bool isNeverNegative = spec.type == Type::kUint || spec.type == Type::kUint64 ||
                               (spec.min && !spec.min->integer().isNegative());
  return !isComparedUnsigned || (isNeverNegative && term.scale > 0 && term.offset >= 0);
}

// A manifest's arithmetic is exact, so it cannot say what an unsigned term does.
bool mayWrapAround(const Term* term) {
  return term != nullptr &&
         (term->number.isUnsigned || mayWrapAround(term->left) || mayWrapAround(term->right));
}

int64_t quotientRoundedUp(int64_t a, int64_t positive) {
  return a / positive + (a % positive > 0 ? 1 : 0);
}

}  // namespace

bool NumberComparison::holdsFor(const std::function<Integer(const Slot&)>& valueOf) const {
  if (!threshold) return term->valueFor(valueOf).value_or(Number()).bits != 0;
  const Integer value = valueOf(*slots[0]);
  return threshold->isEquality ? value == threshold->bound : value >= threshold->bound;
}

Formula Comparisons::variableFor(const std::string& key, NumberComparison comparison,
                                 const std::string& text, const std::string& opposite) {
  const auto [entry, isNew] = known_.try_emplace(key);
  if (!isNew) return entry->second;
  const Variable variable = slots_.variableFor(comparison.slots.back()->index);
  entry->second = comparison.holds = Formula::of(variable);
  words_.add(comparisonQuestion(comparison.holds, text, opposite, comparison.slots,
                                !mayWrapAround(comparison.term)),
             {variable});
  all.push_back(std::move(comparison));
  return entry->second;
}

Formula Comparisons::threshold(const Slot& slot, NumberComparison::Threshold test) {
  const auto spelt = [&](std::string_view operation) {
    return strf("{} {} {}", slot.spec->name, operation, test.bound);
  };
  const std::string text = spelt(test.isEquality ? "==" : ">=");
  return variableFor(strf("{} in {}", text, slot.valueSet), {{}, {&slot}, test}, text,
                     spelt(test.isEquality ? "!=" : "<"));
}

std::optional<Formula> Comparisons::tryThresholds(const std::string& operation, const Term* a,
                                                  const Term* b) {
  const bool isUnsigned = a->number.isUnsigned || b->number.isUnsigned;
  if (!isExact(*a, isUnsigned) || !isExact(*b, isUnsigned)) return std::nullopt;
  const Term& difference = *terms.combine("-", a, b);
  if (difference.kind == Term::Kind::kConstant) {
    const auto truth = calculate(operation, Number::of(difference.number.asSigned()), {});
    return Formula::constant(truth && truth->bits != 0);
  }
  if (difference.kind != Term::Kind::kLinear) return std::nullopt;
  // The comparison is now one of `scale * slot` with `bound`, whose sides may have changed places.
  const bool isTurned = difference.scale < 0;
  const int64_t scale = std::abs(difference.scale);
  const int64_t bound = isTurned ? difference.offset : -difference.offset;
  const Slot& slot = *difference.slot;
  if (operation == "==")
    return bound % scale == 0 ? threshold(slot, {true, bound / scale}) : Formula();
  const bool asksForMore = operation.starts_with('>') != isTurned;
  const bool startsAtBound = asksForMore == operation.ends_with('=');
  const Formula reaches =
      threshold(slot, {false, quotientRoundedUp(startsAtBound ? bound : bound + 1, scale)});
  return asksForMore ? reaches : !reaches;
}

Formula Comparisons::compare(const std::string& operation, const Term* a, const Term* b) {
  if (operation == "!=") return !compare("==", a, b);
  const Term* term = terms.combine(operation, a, b);
  if (term->kind == Term::Kind::kConstant) return Formula::constant(term->number.bits != 0);
  if (term->kind == Term::Kind::kUnknown && operation == "==" && b->text == "0")
    return !words_.unknown(a->key, a->text, term->subject);
  if (term->kind == Term::Kind::kUnknown)
    return words_.unknown(term->key, term->text, term->subject);
  // Each combination of their values would have to be tried.
  constexpr size_t kMostComparedSwitches = 3;
  if (const auto slots = term->slots(); slots.size() > kMostComparedSwitches)
    return words_.unknown(term->key, term->text, "many numbers at once");
  if (std::optional<Formula> simple = tryThresholds(operation, a, b)) return std::move(*simple);
  return variableFor(term->key, {.holds = {}, .slots = term->slots(), .term = term}, term->text,
                     operation == "==" ? terms.combine("!=", a, b)->text : "");
}

Formula Comparisons::truthOf(const ExpressionPtr& condition, size_t valueSet) {
  return condition ? truthOf(condition->root, valueSet) : always();
}

Formula Comparisons::truthOf(const Node& node, size_t valueSet) {
  std::vector<const Slot*> read;
  for (const size_t index : switchesIn(node)) read.push_back(&slots_.at(index, valueSet));
  const auto isKnownNow = [](const Slot* slot) {
    return slot->isListed && slot->values.conditionOf(std::nullopt).isFalse();
  };
  if (node.word == "active" || std::ranges::all_of(read, isKnownNow))
    return outcomesOf(node, slots_.readerOf(valueSet)).conditionOf(Value(true));
  if (node.word == "!") return !truthOf(node.operands[0], valueSet);
  if (node.word == "&&" || node.word == "||") {
    const Formula left = truthOf(node.operands[0], valueSet);
    const Formula right = truthOf(node.operands[1], valueSet);
    return node.word == "&&" ? left & right : left | right;
  }
  const std::string text =
      node.kind == Node::Kind::kConditional ? "(" + textOf(node) + ")" : textOf(node);
  return variableFor(strf("{} of the manifest, in {}", text, valueSet),
                     {.holds = {}, .slots = read, .node = &node, .valueSet = valueSet}, text);
}

}  // namespace kflags
