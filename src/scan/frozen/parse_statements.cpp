// The part of UnitParser that reads the bodies of functions and lambdas.
#include "frozen/unit_parser.h"

namespace kflags::frozen {

void UnitParser::parseBody(Entity& function, size_t open) {
  function.body = code_.inside(open);
  Entity* const outerFunction = std::exchange(function_, &function);
  const Condition* const outerCondition = std::exchange(condition_, nullptr);
  parseBlock(open);
  function_ = outerFunction;
  condition_ = outerCondition;
}

void UnitParser::parseBlock(size_t open) {
  Scope* const previous = enterBlock(open);
  const TokenRange body = code_.inside(open);
  for (size_t at = body.begin; at < body.end;)
    at = std::max(at + 1, parseStatement({at, body.end}));
  leave(previous, code_.after(open));
}

size_t UnitParser::parseStatement(TokenRange rest) {
  const size_t at = rest.begin;
  if (rest.empty()) return at;
  if (code_[at] == "{") {
    parseBlock(at);
    return code_.after(at);
  }
  if (code_.isOneOf(at, "; else do try __extension__")) return at + 1;
  if (code_[at] == "[" && code_[at + 1] == "[") return code_.after(at);
  if (code_.isOneOf(at, "if for while switch catch")) return parseControl(rest);
  if (code_[at] == "case") {
    size_t colon = code_.find(rest, ": ;");
    while (code_.isScopeOperator(colon)) colon = code_.find({colon + 2, rest.end}, ": ;");
    return colon + 1;
  }
  if (code_.isWord(at) && code_[at + 1] == ":" && !code_.isScopeOperator(at + 1)) return at + 2;
  if (code_[at] == "namespace") return parseNamespace(rest);
  if (code_[at] == "using") return parseUsing(rest);
  if (startsDeclaration(at)) return parseDeclaration(rest);

  // An unknown macro may lack a semicolon, and must not hide a static variable.
  size_t end = at;
  while (end < rest.end && code_[end] != ";" && !code_.isOneOf(end, kStaticWords))
    end = code_.after(end);
  parseExpression({at, end});
  if (code_[at] != "return") {
    noteChanges({at, end});
  } else if (function_ != nullptr && at + 1 < end) {
    function_->sources.push_back({{at + 1, end}, condition_});
  }
  return code_[end] == ";" ? end + 1 : end;
}

size_t UnitParser::parseControl(TokenRange rest) {
  constexpr int kDeepest = 200;  // Each `else if` is one level.
  const size_t open = rest.begin + (code_[rest.begin + 1] == "constexpr" ? 2 : 1);
  if (code_[open] != "(") return open;
  Scope* const previous = enterBlock(open);
  const TokenRange header = code_.inside(open);
  const Condition* const outer = condition_;
  condition_ = &conditions_.emplace_back(Condition{header, outer});
  for (size_t at = header.begin; at < header.end;)
    at = std::max(at + 1, parseStatement({at, header.end}));
  size_t next = code_.after(open);
  if (++controlDepth_ < kDeepest) {
    if (code_[next] == "[" && code_[next + 1] == "[") next = code_.after(next);
    next = parseStatement({next, rest.end});
    if (code_[rest.begin] == "if" && code_[next] == "else")
      next = parseStatement({next + 1, rest.end});
  }
  --controlDepth_;
  condition_ = outer;
  leave(previous, next);
  return next;
}

bool UnitParser::startsDeclaration(size_t at) const {
  if (code_.isOneOf(at, kStaticWords) ||
      code_.isOneOf(at,
                    "const constexpr constinit volatile register extern typedef typename auto "
                    "struct class union enum decltype alignas __attribute__"))
    return true;
  if (code_.isOneOf(at, kArithmeticWords) || code_[at] == "void")
    return code_[at + 1] != "(" || groupsDeclarator(at + 1);
  const size_t type = code_.lastWordOfName(at);
  if (!code_.isIdentifier(type)) return false;
  size_t name = code_.afterWord(type);
  if (code_.isName(name)) return true;
  const size_t first = name;
  while (code_.isOneOf(name, "* & && const __restrict__ __restrict")) ++name;
  if (name == first || !code_.isIdentifier(name) || code_.isScopeOperator(name + 1) ||
      !code_.isOneOf(name + 1, "= ; , : { ( ["))
    return false;
  const Entity* entity = names_.lookUpFirst(type);
  return entity == nullptr ||
         (entity->kind != Entity::Kind::kVariable && entity->subject == nullptr);
}

// Only lambdas and blocks matter in an expression.
void UnitParser::parseExpression(TokenRange range) {
  for (size_t at = range.begin; at < range.end;) {
    if (code_[at] == "[" && (at == range.begin || !code_.endsOperand(at - 1)) &&
        !code_.isOneOf(at - 1, "* > >>")) {
      at = parseLambda({at, range.end});
      continue;
    }
    if (code_.partner(at) > at) {
      const TokenRange inside = code_.inside(at);
      const bool isBlock = code_[at] == "{" && (code_.find(inside, ";") < inside.end ||
                                                code_.isOneOf(at + 1, "if for while switch"));
      isBlock ? parseBlock(at) : parseExpression(inside);
    }
    at = code_.after(at);
  }
}

// The brackets may turn out to be a designator's or an attribute's.
size_t UnitParser::parseLambda(TokenRange rest) {
  const size_t start = rest.begin;
  parseExpression(code_.inside(start));
  const size_t next = code_.after(start);
  if (!code_.isOneOf(next, "( { < - mutable constexpr noexcept") && !code_[next].starts_with("__"))
    return next;
  const size_t open = code_.find({next, rest.end}, "{ ;");
  if (open == rest.end || code_[open] != "{") return next;

  Entity& lambda = names_.newEntity(Entity::Kind::kLambda, start);
  lambdas[start] = &lambda;
  Scope* const previous = enterBlock(next);
  for (const TokenRange capture : code_.items(code_.inside(start))) {
    const size_t equals = code_.find(capture, "=");
    if (equals == capture.begin || equals == capture.end) continue;
    Entity& variable = names_.newEntity(Entity::Kind::kVariable, equals - 1);
    variable.type.isReference = code_[capture.begin] == "&";
    variable.initialiser = {equals + 1, capture.end};
    names_.declare(*scope_, code_[equals - 1], variable, next);
  }
  size_t parameters = code_.find({next, open}, "(");
  while (parameters < open && code_[parameters - 1] == "__attribute__")
    parameters = code_.find({code_.after(parameters), open}, "(");
  if (parameters < open) parseParameters(lambda, parameters);
  parseBody(lambda, open);
  leave(previous, code_.after(open));
  return code_.after(open);
}

// A statement is taken to change the variable that it starts with, and those whose address it
// takes.
void UnitParser::noteChanges(TokenRange statement) {
  if (function_ == nullptr) return;
  const auto note = [&](size_t target) {
    if (code_.isIdentifier(target))
      changes_.push_back({target, {statement, condition_}, function_});
  };
  size_t first = statement.begin;
  while (code_.isOneOf(first, "* ( ++ -- this - >")) ++first;
  const bool isInHeader = condition_ != nullptr && statement.end <= condition_->tokens.end;
  if (!isInHeader || code_[first + 1] == "=") note(first);
  for (size_t at = statement.begin; at < statement.end; ++at) {
    if (code_[at] == "{") at = code_.partner(at);
    if (code_[at] == "&" && code_.isOneOf(at - 1, "( , )")) note(at + 1);
  }
}

// This waits for the end of the unit, as a member may be declared after the code that changes it.
void UnitParser::attachChanges() {
  for (const Change& change : changes_) {
    Entity* const target = names_.lookUpFirst(change.target);
    if (target == nullptr || target->kind != Entity::Kind::kVariable) continue;
    const bool isConstructor =
        change.function->kind == Entity::Kind::kFunction && change.function->type.name == kNoToken;
    Entity* changed = nullptr;
    if (target->storage == Entity::Storage::kAutomatic) changed = target;
    if (isConstructor &&
        (target->storage == Entity::Storage::kMember || code_.isMemberAccess(change.target)))
      changed = change.function;
    if (changed != nullptr &&
        (changed->sources.empty() || changed->sources.back().tokens != change.source.tokens))
      changed->sources.push_back(change.source);
  }
}

}  // namespace kflags::frozen
