#include "space/terms.h"

#include <charconv>

namespace kflags {
namespace {

std::string asOperand(const Term& term) {
  return has(term.text, " ") ? "(" + term.text + ")" : term.text;
}

std::optional<Number> shifted(bool isLeft, Number a, Number b) {
  if (b.bits > 63) return std::nullopt;
  if (isLeft) return Number{a.bits << b.bits, a.isUnsigned};
  return a.isUnsigned ? Number{a.bits >> b.bits, true} : Number::of(a.asSigned() >> b.bits);
}

std::optional<Number> divided(bool wantsRest, Number a, Number b) {
  if (b.bits == 0) return std::nullopt;
  if (a.isUnsigned || b.isUnsigned)
    return Number{wantsRest ? a.bits % b.bits : a.bits / b.bits, true};
  if (b.asSigned() == -1) return Number{wantsRest ? 0 : 0 - a.bits, false};
  return Number::of(wantsRest ? a.asSigned() % b.asSigned() : a.asSigned() / b.asSigned());
}

}  // namespace

std::optional<Number> readNumber(std::string_view literal) {
  const std::string text = lowered(replaceAll(literal, "'", ""));
  const bool hasPrefix = text.starts_with("0x") || text.starts_with("0b");
  const int base = hasPrefix ? (text[1] == 'x' ? 16 : 2) : text.starts_with('0') ? 8 : 10;
  const char* const end = text.data() + text.size();
  Number number;
  const auto [rest, error] = std::from_chars(&text[hasPrefix ? 2 : 0], end, number.bits, base);
  const std::string_view suffix(rest, end);
  if (error != std::errc() || !(suffix.empty() || isOneOf(suffix, "u l ul lu ll ull llu")))
    return std::nullopt;
  number.isUnsigned = has(suffix, "u") || number.asSigned() < 0;
  return number;
}

std::optional<Number> calculate(std::string_view operation, Number a, Number b) {
  const bool isUnsigned = a.isUnsigned || b.isUnsigned;
  if (operation == "<<" || operation == ">>") return shifted(operation == "<<", a, b);
  switch (operation[0]) {
    case '+': return Number{a.bits + b.bits, isUnsigned};
    case '-': return Number{a.bits - b.bits, isUnsigned};
    case '*': return Number{a.bits * b.bits, isUnsigned};
    case '&': return Number{a.bits & b.bits, isUnsigned};
    case '|': return Number{a.bits | b.bits, isUnsigned};
    case '^': return Number{a.bits ^ b.bits, isUnsigned};
    case '/':
    case '%': return divided(operation == "%", a, b);
    case '!': return Number::of(a.bits != b.bits ? 1 : 0);
    default: break;
  }
  const bool isLess = isUnsigned ? a.bits < b.bits : a.asSigned() < b.asSigned();
  return Number::of(has(operation, a.bits == b.bits ? "=" : isLess ? "<" : ">") ? 1 : 0);
}

std::vector<const Slot*> Term::slots() const {
  if (kind == Kind::kLinear) return {slot};
  if (kind != Kind::kOperation) return {};
  std::vector<const Slot*> found = left->slots();
  for (const Slot* other : right->slots()) addOnce(found, other);
  return found;
}

std::optional<Number> Term::valueFor(const std::function<Integer(const Slot&)>& valueOf) const {
  if (kind == Kind::kConstant) return number;
  if (kind == Kind::kLinear) {
    return Number{valueOf(*slot).bits() * Number::of(scale).bits + Number::of(offset).bits,
                  number.isUnsigned};
  }
  const std::optional<Number> a = left->valueFor(valueOf);
  const std::optional<Number> b = right->valueFor(valueOf);
  return a && b ? calculate(operation, *a, *b) : std::nullopt;
}

const Term* Terms::keep(const Term& term) {
  return &terms_.try_emplace(term.key, term).first->second;
}

const Term* Terms::constant(Number number) {
  const Term*& known = constants_[{number.bits, number.isUnsigned}];
  if (known != nullptr) return known;
  const std::string text =
      number.isUnsigned ? std::to_string(number.bits) : std::to_string(number.asSigned());
  return known = keep({.kind = Term::Kind::kConstant,
                       .text = text,
                       .number = number,
                       .key = number.isUnsigned ? text + "u" : text});
}

const Term* Terms::linear(const Slot& slot, int64_t scale, int64_t offset, bool isUnsigned) {
  if (scale == 0) return constant({Number::of(offset).bits, isUnsigned});
  std::string text = scale == 1 ? slot.spec->name : strf("{} * {}", scale, slot.spec->name);
  if (offset != 0) text += strf(" {} {}", offset < 0 ? '-' : '+', std::abs(offset));
  return keep({.kind = Term::Kind::kLinear,
               .text = text,
               .number = {0, isUnsigned},
               .slot = &slot,
               .scale = scale,
               .offset = offset,
               .key = strf("({} in {}, {})", text, slot.valueSet, isUnsigned)});
}

const Term* Terms::ofSwitch(const Slot& slot) {
  return linear(slot, 1, 0, slot.spec->type == Type::kUint || slot.spec->type == Type::kUint64);
}

const Term* Terms::unknown(const std::string& text, const std::string& subject,
                           const std::string& place) {
  return keep({.kind = Term::Kind::kUnknown,
               .text = text,
               .subject = subject,
               .key = strf("({} at {})", text, place)});
}

// Null if the result is not linear in one switch.
const Term* Terms::tryLinear(const std::string& operation, const Term& a, const Term& b) {
  const auto partsOf = [](const Term& term) {
    return term.slot != nullptr ? std::array{term.scale, term.offset}
                                : std::array{int64_t{0}, term.number.asSigned()};
  };
  const auto [aScale, aOffset] = partsOf(a);
  const auto [bScale, bOffset] = partsOf(b);
  const Slot* slot = a.slot != nullptr ? a.slot : b.slot;
  if (a.kind == Term::Kind::kOperation || b.kind == Term::Kind::kOperation || slot == nullptr ||
      (b.slot != nullptr && b.slot != slot) ||
      !std::ranges::all_of(std::array{aScale, aOffset, bScale, bOffset}, isSmall))
    return nullptr;
  const bool isUnsigned = a.number.isUnsigned || b.number.isUnsigned;
  if (operation == "+") return linear(*slot, aScale + bScale, aOffset + bOffset, isUnsigned);
  if (operation == "-") return linear(*slot, aScale - bScale, aOffset - bOffset, isUnsigned);
  if (operation != "*" || (aScale != 0 && bScale != 0)) return nullptr;
  return linear(*slot, aScale * bOffset + bScale * aOffset, aOffset * bOffset, isUnsigned);
}

const Term* Terms::combine(const std::string& operation, const Term* a, const Term* b) {
  if (a->kind == Term::Kind::kConstant && b->kind == Term::Kind::kConstant) {
    if (const auto result = calculate(operation, a->number, b->number)) return constant(*result);
  }
  Term term{.kind = Term::Kind::kOperation,
            .text = strf("{} {} {}", asOperand(*a), operation, asOperand(*b)),
            .operation = operation,
            .left = a,
            .right = b,
            .key = strf("({} {} {})", a->key, operation, b->key)};
  if (a->kind == Term::Kind::kUnknown || b->kind == Term::Kind::kUnknown || term.slots().empty()) {
    term.kind = Term::Kind::kUnknown;
    term.subject = !a->subject.empty() ? a->subject : !b->subject.empty() ? b->subject : term.text;
  } else if (const Term* simple = tryLinear(operation, *a, *b)) {
    return simple;
  }
  const bool isShift = isOneOf(operation, "<< >>");
  term.number.isUnsigned =
      !isComparison(operation) && (a->number.isUnsigned || (b->number.isUnsigned && !isShift));
  return keep(term);
}

}  // namespace kflags
