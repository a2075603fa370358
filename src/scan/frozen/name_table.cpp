#include "frozen/name_table.h"

namespace kflags::frozen {
namespace {

const Entities kNoEntities;
constexpr int kLongestChain = 32;  // Of qualifiers or aliases. Wrong code can make a cycle.

// Functions of several scopes overload each other. Of other names, the nearest hides the rest.
const Entities& chooseAmong(const std::vector<const Entities*>& hits) {
  if (hits.empty()) return kNoEntities;
  const bool areOverloads = hits.size() > 1 && hits[0]->front()->kind == Entity::Kind::kFunction;
  return areOverloads ? kNoEntities : *hits[0];
}

}  // namespace

std::string arithmeticType(std::vector<std::string_view> words) {
  std::erase_if(words, [](std::string_view word) { return !isOneOf(word, kArithmeticWords); });
  if (words.empty()) return {};
  std::sort(words.begin(), words.end());
  std::string text = "number";
  for (const std::string_view word : words) {
    if (word != "int" && word != "signed") append(text, ' ', word);
  }
  return text;
}

NameTable::NameTable(const BracketedCode& code, const RunTimeSwitches& switches) : code_(code) {
  Scope& global = newScope(Scope::Kind::kNamespace, nullptr);
  setScope(0, global);
  const auto add = [&](Scope& scope, const std::string& name, Entity::Kind kind,
                       const RunTimeSwitch& subject) {
    if (name.empty()) return;
    Entity& entity = newEntity(kind, kNoToken);
    entity.subject = &subject;
    declare(scope, name, entity, 0);
  };
  for (const RunTimeSwitch& one : switches.all) {
    Scope* space = &global;
    for (const std::string_view name : split(one.cxxNamespace, ':')) {
      if (!name.empty()) space = &namespaceIn(*space, name);
    }
    add(*space, one.constant, Entity::Kind::kSwitchConstant, one);
    add(global, one.macro, Entity::Kind::kSwitchMacro, one);
  }
}

Entity& NameTable::newEntity(Entity::Kind kind, size_t name) {
  return entities_.emplace_back(Entity{kind, name});
}

Scope& NameTable::newScope(Scope::Kind kind, Scope* parent) {
  return scopes_.emplace_back(Scope{kind, parent});
}

Scope& NameTable::namespaceIn(Scope& parent, std::string_view name) {
  for (const Entity* known : declaredIn(parent, name)) {
    if (known->kind == Entity::Kind::kNamespace && known->members != nullptr)
      return *known->members;
  }
  Entity& entity = newEntity(Entity::Kind::kNamespace, kNoToken);
  entity.members = &newScope(Scope::Kind::kNamespace, &parent);
  declare(parent, name, entity, 0);
  return *entity.members;
}

void NameTable::declare(Scope& scope, std::string_view name, Entity& entity, size_t visibleFrom) {
  // A member can be used before its declaration.
  if (scope.kind == Scope::Kind::kClass) visibleFrom = 0;
  Entities& all =
      scope.names.try_emplace(name, Scope::Name{visibleFrom, {}}).first->second.entities;
  all.push_back(&entity);
  if (scope.kind != Scope::Kind::kBlock || entity.kind != Entity::Kind::kVariable)
    allNames_.insert(name);
  if (entity.kind == Entity::Kind::kFunction && scope.kind == Scope::Kind::kNamespace) {
    const Scope*& only = namespaceOfFunction_.try_emplace(name, &scope).first->second;
    if (only != &scope && entity.name == visibleFrom) only = nullptr;
  }
}

Scope& NameTable::scopeAt(size_t token) const {
  return *std::prev(scopeFrom_.upper_bound(token))->second;
}

const Entities& NameTable::declaredIn(const Scope& scope, std::string_view name) {
  const auto found = scope.names.find(name);
  return found == scope.names.end() ? kNoEntities : found->second.entities;
}

bool NameTable::isInSeveralNamespaces(std::string_view function) const {
  const auto found = namespaceOfFunction_.find(function);
  return found != namespaceOfFunction_.end() && found->second == nullptr;
}

void NameTable::collect(const Scope& scope, size_t word, std::vector<const Scope*>& seen,
                        Hits& hits) const {
  constexpr size_t kMostScopes = 256;
  if (seen.size() == kMostScopes || contains(seen, &scope)) return;
  seen.push_back(&scope);
  const auto found = scope.names.find(code_[word]);
  if (found != scope.names.end() && found->second.visibleFrom <= word) {
    hits.push_back(&found->second.entities);
    if (scope.kind != Scope::Kind::kNamespace) return;
  }
  if (scope.kind == Scope::Kind::kBlock) return;
  for (const Scope* imported : scope.imports) collect(*imported, word, seen, hits);
}

const Entities& NameTable::lookUpUnqualified(size_t word) const {
  std::vector<const Scope*> directives;  // Those of a block act in the namespace around it.
  std::vector<const Scope*> seen;
  Hits hits;
  bool isSure = true;
  for (const Scope* scope = &scopeAt(word); scope != nullptr; scope = scope->parent) {
    seen.clear();
    collect(*scope, word, seen, hits);
    if (scope->kind == Scope::Kind::kBlock) extend(directives, scope->imports);
    if (scope->kind == Scope::Kind::kNamespace) {
      for (const Scope* imported : directives) collect(*imported, word, seen, hits);
    }
    if (!hits.empty()) break;
    isSure = isSure && !scope->hasUnknownNames;
  }
  const Entities& found = chooseAmong(hits);
  // An unknown class may well have a function of the same name, but hardly anything else.
  return isSure || found.empty() || found[0]->kind != Entity::Kind::kFunction ? found : kNoEntities;
}

const Entities& NameTable::lookUp(size_t word) const {
  if (!code_.isIdentifier(word)) return kNoEntities;
  if (!code_.isScopeOperator(word - 2)) return lookUpUnqualified(word);
  const size_t qualifier = code_.qualifier(word);
  if (code_[word - 3] == ")" && code_[code_.partner(word - 3) - 1] == "decltype")
    return kNoEntities;
  const Scope* scope = qualifier == kNoToken ? &scopes_.front() : membersOf(qualifier);
  std::vector<const Scope*> seen;
  Hits hits;
  if (scope != nullptr) collect(*scope, word, seen, hits);
  // The word before `::` may be no qualifier, as in `a < b > ::kflags::kRadius`.
  if (scope == nullptr && code_.isScopeOperator(word + 1)) {
    const Entities& global = declaredIn(scopes_.front(), code_[word]);
    if (!global.empty() && global[0]->kind == Entity::Kind::kNamespace) return global;
  }
  return chooseAmong(hits);
}

Entity* NameTable::lookUpFirst(size_t word) const {
  const Entities& found = lookUp(word);
  return found.empty() ? nullptr : found[0];
}

Scope* NameTable::membersOf(size_t word) const {
  if (depth_ == kLongestChain) return nullptr;
  ++depth_;
  const Entity* entity = lookUpFirst(word);
  if (entity != nullptr && entity->kind == Entity::Kind::kTypeAlias)
    entity = resolve(entity->type).knownClass;
  --depth_;
  return entity == nullptr || entity->isSpecialised ? nullptr : entity->members;
}

ResolvedType NameTable::resolve(WrittenType type) const {
  ResolvedType result;
  const Entity* named = nullptr;
  for (int aliases = 0; aliases < kLongestChain; ++aliases) {
    result.isReference = result.isReference || type.isReference;
    result.isPointer = result.isPointer || type.isPointer;
    result.isArray = result.isArray || type.isArray;
    named = type.definedClass != nullptr ? type.definedClass : lookUpFirst(type.name);
    // In `typedef struct A A`, the class is the first entity of that name.
    if (named == nullptr || named->kind != Entity::Kind::kTypeAlias) break;
    type = named->type;
  }
  result.name = type.name;
  result.isDeduced =
      code_[type.name] == "auto" || (named != nullptr && named->kind == Entity::Kind::kUnknown);
  if (named != nullptr && named->kind == Entity::Kind::kClass && named->members != nullptr &&
      !named->isSpecialised)
    result.knownClass = named;
  if (code_.isOneOf(type.name, kArithmeticWords)) {
    std::vector<std::string_view> words;
    for (size_t at = type.specifiers.begin; at < type.specifiers.end; at = code_.after(at))
      words.push_back(code_[at]);
    result.arithmetic = arithmeticType(std::move(words));
  }
  return result;
}

}  // namespace kflags::frozen
