// The part of UnitParser that reads namespaces, classes, enums, templates and `using`.
#include "frozen/unit_parser.h"

namespace kflags::frozen {

UnitParser::UnitParser(const BracketedCode& code, NameTable& names)
    : code_(code), names_(names), scope_(&names.scopeAt(0)) {
  if (!code.isBalanced()) return;
  parseMembers({0, code.size()});
  attachChanges();
}

Scope* UnitParser::enter(Scope& scope, size_t first) {
  names_.setScope(first, scope);
  return std::exchange(scope_, &scope);
}

Scope* UnitParser::enterBlock(size_t first) {
  return enter(names_.newScope(Scope::Kind::kBlock, scope_), first);
}

void UnitParser::leave(Scope* previous, size_t next) { enter(*previous, next); }

void UnitParser::parseMembers(TokenRange range) {
  for (size_t at = range.begin; at < range.end;)
    at = std::max(at + 1, parseMember({at, range.end}));
}

size_t UnitParser::parseMember(TokenRange rest) {
  const size_t at = rest.begin;
  if (code_.isOneOf(at, "; __extension__ export")) return at + 1;
  if (code_.isOneOf(at, "public protected private") && code_[at + 1] == ":") return at + 2;
  if (code_[at] == "template" && code_[at + 1] == "<") return parseTemplateHead(at + 1);
  if (code_[at] == "extern" && code_[at + 1].starts_with('"') && code_[at + 2] == "{") {
    parseMembers(code_.inside(at + 2));
    return code_.after(at + 2);
  }
  const size_t next = code_[at] == "namespace" ? parseNamespace(rest)
                      : code_[at] == "using"   ? parseUsing(rest)
                                               : parseDeclaration(rest);
  templateParameters_.clear();
  return next;
}

size_t UnitParser::parseTemplateHead(size_t open) {
  const size_t end = code_.afterAngles(open);
  for (const TokenRange parameter : code_.items({open + 1, end - 1})) {
    const size_t name = code_.find(parameter, "=") - 1;
    if (name > parameter.begin && code_.isIdentifier(name)) templateParameters_.push_back(name);
  }
  return end;
}

void UnitParser::declareTemplateParameters() {
  for (const size_t name : std::exchange(templateParameters_, {}))
    names_.declare(*scope_, code_[name], names_.newEntity(Entity::Kind::kUnknown, name), 0);
}

// The members of an inline or unnamed namespace count as those of the namespace around it.
size_t UnitParser::parseNamespace(TokenRange rest) {
  const size_t end = code_.find(rest, "; { =");
  const auto addAlias = [&](Scope& scope, size_t name, Scope* meaning) {
    if (!NameTable::declaredIn(scope, code_[name]).empty()) return;
    Entity& alias = names_.newEntity(Entity::Kind::kNamespace, name);
    alias.members = meaning;
    names_.declare(scope, code_[name], alias, name);
  };
  if (code_[end] == "=")
    addAlias(*scope_, end - 1, names_.membersOf(code_.lastWordOfName(end + 1)));
  if (code_[end] != "{") return code_.find(rest, ";") + 1;
  Scope* space = scope_;
  for (size_t at = rest.begin + 1; at < end; at = code_.after(at)) {
    if (!code_.isIdentifier(at) || code_[at + 1] == "(") continue;
    if (code_[at - 1] == "inline" || code_[at - 2] == "inline") addAlias(*space, at, space);
    space = &names_.namespaceIn(*space, code_[at]);
  }
  Scope* const previous = enter(*space, end);
  parseMembers(code_.inside(end));
  leave(previous, code_.after(end));
  return code_.after(end);
}

size_t UnitParser::parseUsing(TokenRange rest) {
  const size_t at = rest.begin;
  const size_t end = code_.find(rest, ";");
  const size_t equals = code_.find({at, end}, "=");
  if (equals < end) {
    Entity& alias = names_.newEntity(Entity::Kind::kTypeAlias, at + 1);
    Scope* const previous = templateParameters_.empty() ? scope_ : enterBlock(equals);
    declareTemplateParameters();
    alias.type = parseType({equals + 1, end});
    leave(previous, end);
    names_.declare(*scope_, code_[at + 1], alias, end);
  } else if (code_[at + 1] == "namespace") {
    const Scope* space = names_.membersOf(end - 1);
    if (space != nullptr && !contains(scope_->imports, space)) scope_->imports.push_back(space);
  } else {
    for (const TokenRange name : code_.items({at + 1, end})) {
      const size_t word = name.end - 1;
      Entities found = names_.lookUp(word);
      const bool inheritsConstructors = code_[code_.qualifier(word)] == code_[word];
      // An unknown name still hides others, and may overload them.
      if (found.empty() || inheritsConstructors)
        found = {&names_.newEntity(Entity::Kind::kUnknown, word)};
      const std::string_view text = inheritsConstructors ? kConstructorName : code_[word];
      for (Entity* entity : found) {
        if (!contains(NameTable::declaredIn(*scope_, text), entity))
          names_.declare(*scope_, text, *entity, end);
      }
    }
  }
  return end + 1;
}

// From the `struct`, `class` or `union`. Without a body or a `;`, the name is an ordinary type's.
size_t UnitParser::parseClass(Head& head, TokenRange rest) {
  size_t name = kNoToken;
  size_t at = rest.begin + 1;
  while (at < rest.end) {
    if (code_[at] == "final" && name != kNoToken) {
      ++at;
    } else if (code_[at] == "[" && code_[at + 1] == "[") {
      at = code_.after(at);
    } else if (code_.isWord(at) && code_[at + 1] == "(" && name == kNoToken &&
               (code_[at].starts_with('_') || code_[at] == "alignas")) {
      at = code_.after(at + 1);
    } else if (code_.isIdentifier(at) && name == kNoToken) {
      name = code_.lastWordOfName(at);
      at = code_.afterWord(name);
    } else if (code_.isIdentifier(at) &&
               (code_[at + 1] == ":" || code_[at + 1] == "final" ||
                (code_[at + 1] == "{" &&
                 code_.find(code_.inside(at + 1), ";") < code_.partner(at + 1))) &&
               !code_.isScopeOperator(at + 1)) {
      name = at++;  // The word before was an unknown macro.
    } else {
      break;
    }
  }
  const size_t open = code_[at] == ":" ? code_.find({at, rest.end}, "{ ;") : at;
  const bool hasBody = open < rest.end && code_[open] == "{";
  head.type.name = name;
  if (!hasBody && (code_[at] != ";" || head.isFriend)) return at;

  const bool isQualified = code_.qualifier(name) != kNoToken;
  Scope* const home = isQualified ? names_.membersOf(code_.qualifier(name)) : scope_;
  Entity* entity = nullptr;
  if (home != nullptr && !NameTable::declaredIn(*home, code_[name]).empty())
    entity = NameTable::declaredIn(*home, code_[name])[0];
  const bool isNew = entity == nullptr;
  if (!isNew && !hasBody && code_[name + 1] != "<") return at;
  if (!isNew && (entity->kind != Entity::Kind::kClass || entity->members != nullptr ||
                 code_[name + 1] == "<")) {
    // Explicit instantiations have no body and no parameters, and change nothing.
    if (entity->kind == Entity::Kind::kClass && hasBody) entity->isSpecialised = true;
    entity = nullptr;
  }
  if (entity == nullptr) entity = &names_.newEntity(Entity::Kind::kClass, name);
  if (isNew && name != kNoToken && home != nullptr)
    names_.declare(*home, code_[name], *entity, name);
  if (!hasBody) return at;

  // The template's parameters get a scope of their own, as a derived class does not inherit them.
  Scope* const previous =
      enter(names_.newScope(Scope::Kind::kBlock, home != nullptr ? home : scope_), at);
  declareTemplateParameters();
  entity->members = &names_.newScope(Scope::Kind::kClass, scope_);
  entity->members->owner = entity;
  parseBases(*entity, {at + 1, open});
  enter(*entity->members, open);
  parseMembers(code_.inside(open));
  leave(previous, code_.after(open));
  head.type.definedClass = entity;
  head.type.name = rest.begin;
  return code_.after(open);
}

void UnitParser::parseBases(Entity& derived, TokenRange list) {
  for (const TokenRange item : code_.items(list)) {
    Entity& base = names_.newEntity(Entity::Kind::kVariable, kNoToken);
    base.type = parseType(item);
    derived.parts.push_back(&base);
    const Scope* members = names_.membersOf(base.type.name);
    if (members != nullptr) derived.members->imports.push_back(members);
    if (members == nullptr || members->hasUnknownNames) derived.members->hasUnknownNames = true;
  }
}

size_t UnitParser::parseEnum(Head& head, TokenRange rest) {
  const bool isScoped = code_.isOneOf(rest.begin + 1, "class struct");
  size_t at = rest.begin + (isScoped ? 2 : 1);
  head.type.name = rest.begin;
  size_t name = kNoToken;
  if (code_.isIdentifier(at)) {
    name = code_.lastWordOfName(at);
    at = name + 1;
  }
  if (code_[at] == ":") at = code_.find({at, rest.end}, "{ ;");
  if (name != kNoToken && code_.isOneOf(at, "{ ;"))
    names_.declare(*scope_, code_[name], names_.newEntity(Entity::Kind::kTypeWithoutMembers, name),
                   name);
  if (code_[at] != "{") return at;
  const TokenRange body = code_.inside(at);
  for (size_t one = body.begin; !isScoped && one < body.end;
       one = code_.endOfItem({one, body.end}) + 1) {
    Entity& enumerator = names_.newEntity(Entity::Kind::kVariable, one);
    enumerator.storage = Entity::Storage::kStatic;
    names_.declare(*scope_, code_[one], enumerator, one);
  }
  return code_.after(at);
}

}  // namespace kflags::frozen
