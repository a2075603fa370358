// The part of UnitParser that reads the declarations of variables, functions and typedefs.
#include "frozen/unit_parser.h"

namespace kflags::frozen {
namespace {

// The parentheses after these words are no part of a declarator.
constexpr std::string_view kSpecifiersWithArguments =
    "__attribute__ __attribute __declspec alignas _Alignas __align__ __launch_bounds__ explicit "
    "asm __asm __asm__ _Pragma __pragma noexcept throw";
constexpr std::string_view kTypesWithArguments = "decltype typeof __typeof __typeof__ _Atomic";
constexpr std::string_view kOtherTypeWords = "void auto wchar_t char8_t char16_t char32_t";
constexpr std::string_view kExtensionSpecifiers =
    "__restrict __restrict__ __const __inline __inline__ __extension__ __cdecl __stdcall";

// The token after the clause that starts with this `requires`.
size_t afterRequires(const BracketedCode& code, size_t keyword) {
  size_t at = keyword;
  do {
    ++at;
    if (code[at] == "requires") {
      at = code.after(code[at + 1] == "(" ? code.after(at + 1) : at + 1);
    } else {
      at = code[at] == "(" ? code.after(at) : code.afterWord(code.lastWordOfName(at));
    }
  } while (code.isOneOf(at, "&& || and or"));
  return at;
}

}  // namespace

size_t UnitParser::parseDeclaration(TokenRange rest) {
  Head head;
  head.type.specifiers.begin = rest.begin;
  size_t at = rest.begin;
  while (true) {
    at = parseHead(head, {at, rest.end});
    if (at >= rest.end || code_.isOneOf(at, "namespace using template")) return at;
    if (head.type.specifiers.end == 0) head.type.specifiers.end = std::min(head.name, at);
    const bool hasType = head.type.name != kNoToken;
    if (code_[at] == "(" && !hasType && !head.isOperator && !isConstructor(head) &&
        code_[code_.after(at)] != "{") {
      parseExpression(code_.inside(at));  // A static_assert, or an unknown macro.
      return code_.after(at);
    }
    if (code_[at] == "(" && (!hasType || head.isOperator || !holdsArguments(at))) {
      at = parseFunction(head, {at, rest.end});
      if (code_[at - 1] == "}") return at;
    } else if (code_[at] == "{" && (head.name == kNoToken || !hasType)) {
      parseBlock(at);
      return code_.after(at);
    } else if (head.name != kNoToken && hasType) {
      at = parseVariable(head, {at, rest.end});
    }
    at = code_.endOfItem({at, rest.end});
    if (at == rest.end || code_[at] != ",") return at + 1;
    ++at;
    head.name = kNoToken;
    head.type.isReference = head.type.isPointer = head.type.isArray = false;
  }
}

// Stops at what follows a declarator's name and bounds: parameters, an initialiser, or its end.
size_t UnitParser::parseHead(Head& head, TokenRange rest) {
  size_t at = rest.begin;
  while (at < rest.end) {
    const std::string_view text = code_[at];
    if (code_.isWord(at) || code_.isScopeOperator(at)) {
      if (code_.isOneOf(at, "namespace using template")) break;
      at = parseHeadWord(head, {at, rest.end});
      continue;
    }
    const bool isGroup = text == "(" && !head.isOperator && groupsDeclarator(at);
    if (!isGroup && code_.isOneOf(at, "( { = ; , :")) break;
    // What seemed to be the name was the type.
    if ((isGroup || code_.isOneOf(at, "* & &&")) && head.name != kNoToken)
      head.type.name = std::exchange(head.name, kNoToken);
    if (isGroup) {
      const size_t stop = parseHead(head, code_.inside(at));
      if (code_[stop] == "(") return stop;  // A function that returns a pointer.
      if (code_[code_.after(at)] == "(") at = code_.after(at);
    } else if (text == "[" && code_[at + 1] != "[") {
      // A structured binding goes by its first name.
      const bool isBinding = head.name == kNoToken && code_[head.type.name] == "auto";
      if (isBinding) head.name = at + 1;
      head.type.isArray = !isBinding;
    }
    head.type.isPointer = head.type.isPointer || text == "*";
    head.type.isReference = head.type.isReference || text == "&" || text == "&&";
    head.isOperator = head.isOperator || text == "~";
    at = code_.after(at);
  }
  return std::min(at, rest.end);
}

// Of several names in a row, the last is the declarator's and the one before it the type's. Any
// others are unknown macros.
size_t UnitParser::parseHeadWord(Head& head, TokenRange rest) {
  const size_t at = rest.begin;
  const std::string_view text = code_[at];
  if (text == "requires") return afterRequires(code_, at);
  if (code_[at + 1] == "(" && code_.isOneOf(at, kSpecifiersWithArguments))
    return code_.after(at + 1);
  if (text == "operator") {
    head.isOperator = true;
    return code_.find({code_[at + 1] == "(" ? at + 3 : at, rest.end}, "( ;");
  }
  const bool isComputedType = code_[at + 1] == "(" && code_.isOneOf(at, kTypesWithArguments);
  if (isComputedType || code_.isOneOf(at, kArithmeticWords) || code_.isOneOf(at, kOtherTypeWords)) {
    head.type.name = at;
    head.name = kNoToken;
    return isComputedType ? code_.after(at + 1) : at + 1;
  }
  if (code_.isOneOf(at, "struct class union enum")) {
    head.name = kNoToken;
    return text == "enum" ? parseEnum(head, rest) : parseClass(head, rest);
  }
  if (text == ":" || (code_.isIdentifier(at) && !code_.isOneOf(at, kExtensionSpecifiers) &&
                      !code_.isOneOf(at, kStaticWords))) {
    const size_t word = code_.lastWordOfName(at);
    if (!code_.isIdentifier(word)) return word;
    // In `T Class::*member` and `T Class::operator+`, the name is still to come.
    if (code_.isScopeOperator(code_.afterWord(word))) return code_.afterWord(word) + 2;
    if (head.name != kNoToken) head.type.name = head.name;
    head.name = word;
    return code_.afterWord(word);
  }
  head.isStatic = head.isStatic || code_.isOneOf(at, kStaticWords);
  head.isExtern = head.isExtern || text == "extern";
  head.isInline = head.isInline || text == "inline";
  head.isConstant = head.isConstant || code_.isOneOf(at, "constexpr constinit concept");
  head.isTypedef = head.isTypedef || text == "typedef";
  head.isFriend = head.isFriend || text == "friend";
  return at + 1;
}

// As in `int (*f)(int)`, `int (&row)[4]` and `int (n) = 1`.
bool UnitParser::groupsDeclarator(size_t open) const {
  const size_t next = code_.after(open);
  if (code_[next] == "=") return !code_.isOneOf(next + 1, "default delete 0");
  const size_t word = code_.lastWordOfName(open + 1);
  const bool isPointer =
      code_.isOneOf(open + 1, "* &") || (code_.isScopeOperator(word + 1) && code_[word + 3] == "*");
  return isPointer && code_.isOneOf(next, "( [") && code_[next + 1] != "[";
}

bool UnitParser::isConstructor(const Head& head) const {
  if (head.name == kNoToken || head.isOperator) return false;
  const size_t qualifier = code_.qualifier(head.name);
  if (qualifier != kNoToken) return code_[qualifier] == code_[head.name];
  return scope_->owner != nullptr && code_[scope_->owner->name] == code_[head.name];
}

// Tells `T name(arguments);` from `T name(parameters);`.
bool UnitParser::holdsArguments(size_t open) const {
  if (scope_->kind == Scope::Kind::kClass || !code_.isOneOf(code_.after(open), "; , __attribute__"))
    return false;
  const auto namesValue = [&](size_t word) {
    using enum Entity::Kind;
    const Entity* entity = names_.lookUpFirst(word);
    return entity != nullptr &&
           (entity->subject != nullptr || entity->kind == kVariable || entity->kind == kFunction);
  };
  bool hasExpression = false;
  for (const TokenRange item : code_.items(code_.inside(open))) {
    const size_t word = code_.lastWordOfName(item.begin);
    const size_t next = code_.afterWord(word);
    const bool isCall = code_[next] == "{" || (code_[next] == "(" && !groupsDeclarator(next) &&
                                               !code_.isOneOf(next + 1, "* &"));
    if (code_.isOneOf(word, ". const volatile struct class union enum typename __attribute__") ||
        code_.isOneOf(word, kTypesWithArguments) || (code_[word] == "[" && code_[word + 1] == "["))
      return false;
    if (code_.isOneOf(word, kArithmeticWords) || code_.isOneOf(word, kOtherTypeWords)) {
      if (!isCall) return false;
      hasExpression = true;
    } else if (!code_.isIdentifier(word) || isCall || namesValue(word)) {
      hasExpression = true;
    } else if (code_.isIdentifier(next) || code_[next] == "const" ||
               (code_.find(item, "=") < item.end)) {
      return false;
    } else if (next < item.end && names_.lookUp(word).empty()) {
      // An unknown name may be a type, unless what follows cannot be a declarator.
      size_t at = next;
      while (code_.isOneOf(at, "* & && const .")) ++at;
      const Entity* last = names_.lookUpFirst(code_.lastWordOfName(at));
      hasExpression = hasExpression || (last != nullptr && last->subject != nullptr) ||
                      (at < item.end && !code_.isWord(at) && !code_.isOneOf(at, "( [ :"));
    }
  }
  return hasExpression;
}

// What follows a qualified name is in that name's class or namespace.
Scope* UnitParser::enterDeclarator(const Head& head, size_t first) {
  const size_t qualifier = code_.qualifier(head.name);
  Scope* const home = qualifier == kNoToken ? scope_ : names_.membersOf(qualifier);
  Scope* const previous =
      enter(names_.newScope(Scope::Kind::kBlock, home != nullptr ? home : scope_), first);
  scope_->hasUnknownNames = home == nullptr || (head.isOperator && previous->owner == nullptr);
  declareTemplateParameters();
  return previous;
}

size_t UnitParser::parseVariable(const Head& head, TokenRange rest) {
  const size_t at = rest.begin;
  const bool isInClass = scope_->kind == Scope::Kind::kClass;
  Entity& variable = names_.newEntity(
      head.isTypedef ? Entity::Kind::kTypeAlias : Entity::Kind::kVariable, head.name);
  variable.type = head.type;
  size_t end = at;
  if (code_.isOneOf(at, "( {")) {
    end = code_.after(at);
    variable.initialiser = {at, end};
  } else if (code_[at] == "=" || (code_[at] == ":" && !isInClass)) {
    end = code_.endOfItem({at + 1, rest.end});
    variable.initialiser = {at + 1, end};
  }
  const size_t qualifier = code_.qualifier(head.name);
  Scope* const home = qualifier == kNoToken ? scope_ : names_.membersOf(qualifier);
  if (home != nullptr) names_.declare(*home, code_[head.name], variable, head.name);
  if (head.isTypedef) return end;

  if (head.isStatic || head.isExtern || scope_->kind == Scope::Kind::kNamespace) {
    variable.storage = Entity::Storage::kStatic;
    const bool isDefinedElsewhere =
        variable.initialiser.empty() && (head.isExtern || (isInClass && !head.isInline));
    if (!head.isConstant && !isDefinedElsewhere) staticVariables.push_back(&variable);
  } else if (isInClass) {
    variable.storage = Entity::Storage::kMember;
    scope_->owner->parts.push_back(&variable);
  }
  const bool hasOwnScope = qualifier != kNoToken || !templateParameters_.empty();
  if (!templateParameters_.empty() && std::ranges::any_of(templateParameters_, [&](size_t name) {
        return code_[name] == code_[head.type.name];
      }))
    variable.type.name = kNoToken;  // It must not be taken for a class of the parameter's name.
  Scope* const previous = hasOwnScope ? enterDeclarator(head, at) : nullptr;
  parseExpression(variable.initialiser);
  if (hasOwnScope) leave(previous, end);
  return end;
}

// From the parameters. It returns the index after the body, or else that of a `;` or a comma.
size_t UnitParser::parseFunction(const Head& head, TokenRange rest) {
  const bool makesObject = isConstructor(head);
  Entity& function = names_.newEntity(Entity::Kind::kFunction, head.name);
  function.type = head.type;
  Scope* const previous = enterDeclarator(head, rest.begin);
  Scope& home = *scope_->parent;
  const bool isDeclared = head.name != kNoToken && !head.isOperator && !head.isFriend &&
                          !scope_->hasUnknownNames && (makesObject || head.type.name != kNoToken);
  parseParameters(function, rest.begin);

  size_t at = code_.after(rest.begin);
  while (at < rest.end && !code_.isOneOf(at, "{ ; ,")) {
    if (code_[at] == "requires") {
      at = afterRequires(code_, at);
    } else if (code_[at] == "-" && code_[at + 1] == ">") {
      const size_t end = code_.find({at, rest.end}, "{ ; = requires override final try");
      function.type = parseType({at + 2, end});
      at = end;
    } else if (code_.isScopeOperator(at)) {
      at += 2;
    } else if (code_[at] == ":") {
      do {
        const size_t open = code_.find({at, rest.end}, "( { ;");
        if (open == rest.end || code_[open] == ";") break;
        function.memberInitialisers.push_back({at + 1, code_.after(open)});
        parseExpression(code_.inside(open));
        for (at = code_.after(open); code_[at] == ".";) ++at;
      } while (code_[at] == ",");
      at = code_.find({at, rest.end}, "{ ;");
    } else {
      if (code_[at] == "default") function.definition = &function;
      at = code_.isWord(at) ? code_.afterWord(at) : code_.after(at);
    }
  }
  if (at < rest.end && code_[at] == "{") {
    function.definition = &function;
    parseBody(function, at);
    at = code_.after(at);
  }
  leave(previous, at);
  if (head.isTypedef) function.kind = Entity::Kind::kTypeWithoutMembers;
  if (isDeclared)
    declareFunction(home, makesObject ? kConstructorName : code_[head.name], function);
  return at;
}

void UnitParser::parseParameters(Entity& function, size_t open) {
  for (const TokenRange item : code_.items(code_.inside(open))) {
    if (code_[item.begin] == "void" && item.end == item.begin + 1) continue;
    const size_t equals = code_.find(item, "=");
    Head head;
    parseHead(head, {item.begin, equals});
    if (head.type.name == kNoToken) head.type.name = std::exchange(head.name, kNoToken);
    for (size_t at = item.begin; at < equals; ++at) {
      if (at != head.name) append(function.signature, code_[at], ' ');
    }
    function.signature += ',';
    if (code_.find({item.begin, equals}, ".") < equals) {
      function.isVariadic = true;
      continue;
    }
    Entity& parameter = names_.newEntity(Entity::Kind::kVariable, head.name);
    parameter.type = head.type;
    parameter.type.specifiers = {item.begin, std::min(head.name, equals)};
    if (equals < item.end) parameter.initialiser = {equals + 1, item.end};
    parseExpression(parameter.initialiser);
    function.parts.push_back(&parameter);
    if (head.name == kNoToken) continue;
    // The body sees a parameter without its default, as a caller may give another value.
    Entity& local = names_.newEntity(Entity::Kind::kVariable, head.name);
    local.type = parameter.type;
    names_.declare(*scope_, code_[head.name], local, head.name);
  }
}

// The first declaration stands for a function, as it has the default arguments.
void UnitParser::declareFunction(Scope& scope, std::string_view name, Entity& function) {
  constexpr size_t kMostCompared = 64;
  const Entities& known = NameTable::declaredIn(scope, name);
  const bool isSpecialisation = code_[function.name + 1] == "<";
  for (size_t i = 0; i < std::min(known.size(), kMostCompared) && !isSpecialisation; ++i) {
    Entity& earlier = *known[i];
    if (earlier.kind != Entity::Kind::kFunction || earlier.signature != function.signature ||
        (earlier.definition != nullptr && function.definition != nullptr))
      continue;
    if (function.definition != nullptr) earlier.definition = &function;
    return;
  }
  names_.declare(scope, name, function, function.name);
}

// Of a type without a declarator's name.
WrittenType UnitParser::parseType(TokenRange range) {
  Head head;
  const size_t end = parseHead(head, range);
  if (head.name != kNoToken) head.type.name = head.name;
  if (end < range.end) return {};
  head.type.specifiers = range;
  return head.type;
}

}  // namespace kflags::frozen
