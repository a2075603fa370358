#include "frozen/reference_uses.h"

namespace kflags::frozen {

std::vector<const Entity*> viableFunctions(const Entities& candidates, size_t argumentCount) {
  constexpr size_t kMostOverloads = 32;
  std::vector<const Entity*> viable;
  if (candidates.size() > kMostOverloads) return viable;
  for (const Entity* function : candidates) {
    if (function->kind != Entity::Kind::kFunction) return {};
    const std::vector<const Entity*>& parameters = function->parts;
    if (argumentCount < parameters.size()
            ? !parameters[argumentCount]->initialiser.empty()
            : argumentCount == parameters.size() || function->isVariadic)
      viable.push_back(function);
  }
  return viable;
}

std::vector<const Entity*> viableConstructors(const NameTable& names, const Entity& type,
                                              size_t argumentCount) {
  std::vector<const Entity*> viable =
      viableFunctions(NameTable::declaredIn(*type.members, kConstructorName), argumentCount);
  std::erase_if(viable, [&](const Entity* constructor) {
    return constructor->parts.size() == 1 && constructor->parts[0]->type.isReference &&
           names.resolve(constructor->parts[0]->type).knownClass == &type;
  });
  return viable;
}

Destination destinationOfMemberInitialiser(const BracketedCode& code, const Entity& type,
                                           TokenRange initialiser) {
  const Entities& found = NameTable::declaredIn(*type.members, code[initialiser.begin]);
  if (found.empty() || found[0]->kind != Entity::Kind::kVariable) return {nullptr, initialiser};
  return {found[0], {initialiser.begin + 1, initialiser.end}};
}

ReferenceUses::Use ReferenceUses::classify(TokenRange mention, const Destination& destination,
                                           const RunTimeSwitch& subject) {
  const TokenRange limit = destination.code;
  TokenRange use = widened(mention, limit);
  const bool isInAddressof = isArgumentOf(use, "addressof __builtin_addressof");
  if (isInAddressof || (use.begin > limit.begin && isAddressOperator(use.begin - 1))) {
    const TokenRange pointer = isInAddressof ? wholeCall(use) : TokenRange{use.begin - 1, use.end};
    return isDereferenced(pointer, limit) ? Use::kMayCopy : Use::kCopiesNothing;
  }
  use = widened(wholeConditional(use, limit, subject), limit);
  const bool isWrapped = isArgumentOf(use, "ref cref");
  if (isWrapped) use = widened(wholeCall(use), limit);

  const bool isWhole = use == limit || (TokenRange{use.begin - 1, use.end + 1} == limit &&
                                        code_.partner(limit.begin) == use.end);
  if (isWhole && destination.entity != nullptr) {
    if (refersTo(*destination.entity, subject) ||
        (isWrapped && names_.resolve(destination.entity->type).isDeduced))
      return Use::kBindsDestination;
  }
  if (use == limit || !code_.isOneOf(use.end, ", ) } ]")) return Use::kMayCopy;
  // A lambda's capture, as in `[&name = constant]`.
  if (code_[use.begin - 1] == "=" && code_[use.begin - 3] == "&" &&
      code_[code_.enclosing(use.begin)] == "[")
    return Use::kCopiesNothing;
  if (bindsArgument(use, destination, subject)) return Use::kCopiesNothing;
  // Whoever writes std::cref means a reference, unless the wrapper at once becomes a number.
  const size_t open = code_.enclosing(use.begin);
  return isWrapped && code_.isOneOf(use.begin - 1, "( { ,") &&
                 typeMadeBy(open, destination).arithmetic.empty() &&
                 (destination.entity == nullptr ||
                  names_.resolve(destination.entity->type).arithmetic.empty())
             ? Use::kCopiesNothing
             : Use::kMayCopy;
}

TokenRange ReferenceUses::widened(TokenRange range, TokenRange limit) const {
  while (range.begin > limit.begin && code_[range.begin - 1] == "(" &&
         code_.partner(range.begin - 1) == range.end && !code_.endsOperand(range.begin - 2) &&
         !code_.isOneOf(range.begin - 2, "> >> }"))
    range = {range.begin - 1, range.end + 1};
  return range;
}

// Of one of these functions of the standard library.
bool ReferenceUses::isArgumentOf(TokenRange use, std::string_view functions) const {
  const size_t name = use.begin - 2;
  if (code_[use.begin - 1] != "(" || code_[use.end] != ")" || !code_.isOneOf(name, functions) ||
      code_.isMemberAccess(name))
    return false;
  const Entity* function = names_.lookUpFirst(name);
  return code_[code_.qualifier(name)] == "std" || function == nullptr || function->parts.empty() ||
         function->parts[0]->type.isReference;
}

TokenRange ReferenceUses::wholeCall(TokenRange argument) const {
  return {code_.startOfName(argument.begin - 2), argument.end + 1};
}

bool ReferenceUses::isAddressOperator(size_t at) const {
  if (code_[at] != "&") return false;
  if (code_[at - 1] == ")") return code_[at - 2] == "*";  // A cast to a pointer.
  return !code_.endsOperand(at - 1) && !code_.isOneOf(at - 1, "} > >> ++ --");
}

bool ReferenceUses::isDereferenced(TokenRange pointer, TokenRange limit) const {
  while (true) {
    pointer = widened(pointer, limit);
    const size_t before = pointer.begin - 1;
    if (pointer.begin <= limit.begin) break;
    if (code_[before] == ")") {
      pointer.begin = code_.partner(before);
    } else if (code_[before] == "(" && code_[before - 1] == ">" && code_[pointer.end] == ")" &&
               code_[code_.openingAngle(before - 1) - 1].ends_with("_cast")) {
      pointer = {code_.openingAngle(before - 1) - 1, pointer.end + 1};
    } else {
      break;
    }
  }
  return code_[pointer.begin - 1] == "*" || code_[pointer.end] == "[";
}

// `c ? a : b` is a reference only if both branches are variables of one type. Otherwise this gives
// the branch back.
TokenRange ReferenceUses::wholeConditional(TokenRange branch, TokenRange limit,
                                           const RunTimeSwitch& subject) const {
  const bool isFirst = code_[branch.begin - 1] == "?" && code_[branch.end] == ":";
  if (branch.begin <= limit.begin || (!isFirst && code_[branch.begin - 1] != ":")) return branch;
  const size_t other = isFirst ? code_.lastWordOfName(branch.end + 1) : branch.begin - 2;
  const size_t question = (isFirst ? branch.begin : code_.startOfName(other)) - 1;
  const Entity* variable = names_.lookUpFirst(other);
  if (code_[question] != "?" || variable == nullptr) return branch;
  const bool hasSameType = variable->kind == Entity::Kind::kSwitchConstant
                               ? variable->subject->cxxType == subject.cxxType
                               : variable->kind == Entity::Kind::kVariable &&
                                     hasTypeOf(names_.resolve(variable->type), subject);
  if (!hasSameType) return branch;
  size_t start = question;
  while (start > limit.begin && !code_.isOneOf(start - 1, "( { [ , ? = ;"))
    start = code_.partner(start - 1);
  return {start, isFirst ? other + 1 : branch.end};
}

// A reference to any other type would be bound to a converted copy.
bool ReferenceUses::hasTypeOf(const ResolvedType& type, const RunTimeSwitch& subject) const {
  if (type.isPointer || type.isArray) return false;
  if (!type.arithmetic.empty())
    return type.arithmetic == arithmeticType(split(subject.cxxType, ' '));
  // The config header declares the enums, and `kflags check` does not see the system's typedefs.
  return code_.isIdentifier(type.name) && !names_.isNonLocalName(code_[type.name]);
}

bool ReferenceUses::refersTo(const Entity& variable, const RunTimeSwitch& subject) const {
  const ResolvedType type = names_.resolve(variable.type);
  if (code_[type.name] == "reference_wrapper") return true;
  if (code_[type.name] == "decltype")
    return code_.isOneOf(code_.partner(type.name + 1) - 1, joined("auto ", subject.constant));
  // Only a lambda's capture has no type.
  const bool isDeduced = code_[type.name] == "auto" || variable.type.specifiers.empty() ||
                         (type.isDeduced && variable.storage != Entity::Storage::kStatic);
  return type.isReference && (isDeduced || hasTypeOf(type, subject));
}

// The member that the item with this token initialises, in the braces of a class without
// constructors.
const Entity* ReferenceUses::aggregateMember(const Entity& type, size_t open, size_t token) const {
  if (!NameTable::declaredIn(*type.members, kConstructorName).empty()) return nullptr;
  const std::vector<TokenRange> items = code_.items(code_.inside(open));
  for (size_t i = 0; i < items.size(); ++i) {
    const bool holdsToken = token < items[i].end;
    if (code_[items[i].begin] == ".") {
      if (!holdsToken) continue;
      const Entities& found = NameTable::declaredIn(*type.members, code_[items[i].begin + 1]);
      return found.empty() ? nullptr : found[0];
    }
    if (i >= type.parts.size()) break;
    if (holdsToken) return type.parts[i];
    // Without braces of its own, an array or another aggregate takes several items.
    const ResolvedType member = names_.resolve(type.parts[i]->type);
    const bool isAggregate =
        member.knownClass != nullptr && !member.isPointer && !member.isReference &&
        NameTable::declaredIn(*member.knownClass->members, kConstructorName).empty();
    if ((member.isArray || isAggregate) && code_[items[i].end - 1] != "}") break;
  }
  return nullptr;
}

// The type of the object that these brackets initialise, if that is known.
ResolvedType ReferenceUses::typeMadeBy(size_t open, const Destination& destination) const {
  if (open == destination.code.begin && destination.entity != nullptr)
    return names_.resolve(destination.entity->type);
  const size_t before = open - 1;
  const size_t word = code_.isOneOf(before, "> >>") ? code_.openingAngle(before) - 1 : before;
  if (code_.isWord(word) && code_[word - 1] != ".") return names_.resolve({{word, word + 1}, word});
  const size_t outer = code_.enclosing(open);
  if (code_[open] != "{" || code_[outer] != "{" || outer < destination.code.begin) return {};
  ResolvedType whole = typeMadeBy(outer, destination);
  if (std::exchange(whole.isArray, false)) return whole;
  const Entity* member =
      whole.knownClass == nullptr ? nullptr : aggregateMember(*whole.knownClass, outer, open);
  return member == nullptr ? ResolvedType() : names_.resolve(member->type);
}

bool ReferenceUses::bindsArgument(TokenRange use, const Destination& destination,
                                  const RunTimeSwitch& subject) {
  const size_t open = code_.enclosing(use.begin);
  const bool isDesignated = code_[use.begin - 1] == "=" && code_[use.begin - 3] == "." &&
                            code_.isOneOf(use.begin - 4, "{ ,");
  if (open < destination.code.begin || (!isDesignated && !code_.isOneOf(use.begin - 1, "( { ,")))
    return false;
  const ResolvedType made = typeMadeBy(open, destination);
  if (code_[made.name] == "reference_wrapper") return true;
  if (made.isArray || made.isPointer) return false;
  const Entity* const madeClass = made.knownClass;
  if (madeClass != nullptr) {
    if (const Entity* member = aggregateMember(*madeClass, open, use.begin))
      return refersTo(*member, subject);
  } else if (open == destination.code.begin || code_.isMemberAccess(open - 1)) {
    return false;
  }
  const std::vector<TokenRange> arguments = code_.items(code_.inside(open));
  const auto index = static_cast<size_t>(std::ranges::find(arguments, use) - arguments.begin());
  const std::vector<const Entity*> functions =
      madeClass != nullptr ? viableConstructors(names_, *madeClass, arguments.size())
                           : viableFunctions(names_.lookUp(open - 1), arguments.size());
  return index < arguments.size() && !functions.empty() &&
         std::ranges::all_of(functions, [&](const Entity* function) {
           return function->definition != nullptr &&
                  onlyBindsParameter(*function->definition, index, madeClass, subject);
         });
}

// That a parameter is a reference proves nothing: std::max has such parameters.
bool ReferenceUses::onlyBindsParameter(const Entity& function, size_t index,
                                       const Entity* madeClass, const RunTimeSwitch& subject) {
  constexpr int kDeepest = 16;
  if (index >= function.parts.size() || depth_ == kDeepest) return false;
  const Entity& parameter = *function.parts[index];
  const auto [known, isNew] = isOnlyBound_.try_emplace({&parameter, &subject}, false);
  if (!isNew || !refersTo(parameter, subject)) return known->second;

  std::vector<Destination> places = {{nullptr, function.body}};
  for (const TokenRange initialiser : function.memberInitialisers) {
    if (madeClass != nullptr)
      places.push_back(destinationOfMemberInitialiser(code_, *madeClass, initialiser));
  }
  ++depth_;
  bool isOnlyBound = true;
  for (const Destination& place : places) {
    for (size_t at = place.code.begin; at < place.code.end && isOnlyBound; ++at) {
      if (code_[at] == code_[parameter.name] && !code_.isMemberAccess(at))
        isOnlyBound = classify({at, at + 1}, place, subject) != Use::kMayCopy;
    }
  }
  --depth_;
  return known->second = isOnlyBound;
}

}  // namespace kflags::frozen
