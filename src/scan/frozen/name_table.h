// A unit's scopes, and the lookup of names in them. It instantiates no template, and finds nothing
// where it cannot be sure.
#pragma once

#include <deque>
#include <map>
#include <unordered_set>

#include "frozen/entities.h"

namespace kflags::frozen {

// A type with its aliases followed.
struct ResolvedType {
  std::string arithmetic;  // As arithmeticType() gives it; empty for any other type.
  const Entity* knownClass = nullptr;
  size_t name = kNoToken;  // As in WrittenType.
  bool isDeduced = false;  // `auto`, or a template's parameter.
  bool isReference = false;
  bool isPointer = false;
  bool isArray = false;
};

// The same text for all spellings of an arithmetic type. Other words are skipped.
std::string arithmeticType(std::vector<std::string_view> words);

class NameTable {
 public:
  // It starts with the switches' macros and constants, as the code lacks the config header.
  NameTable(const BracketedCode& code, const RunTimeSwitches& switches);

  Entity& newEntity(Entity::Kind kind, size_t name);
  Scope& newScope(Scope::Kind kind, Scope* parent);
  Scope& namespaceIn(Scope& parent, std::string_view name);  // Makes it if it is new.
  void declare(Scope& scope, std::string_view name, Entity& entity, size_t visibleFrom);
  // The tokens from `first` on are in this scope, up to those of a later call.
  void setScope(size_t first, Scope& scope) { scopeFrom_[first] = &scope; }

  [[nodiscard]] Scope& scopeAt(size_t token) const;
  // What the name that ends with this word stands for: one entity, or overloads, or nothing.
  [[nodiscard]] const Entities& lookUp(size_t word) const;
  [[nodiscard]] Entity* lookUpFirst(size_t word) const;
  // The members of the namespace or class with this name; null if they are unknown.
  [[nodiscard]] Scope* membersOf(size_t word) const;
  [[nodiscard]] static const Entities& declaredIn(const Scope& scope, std::string_view name);
  [[nodiscard]] ResolvedType resolve(WrittenType type) const;

  [[nodiscard]] bool isNonLocalName(std::string_view name) const {
    return allNames_.contains(name);
  }
  // Whether several namespaces have such a function, so that a call's arguments may find another.
  [[nodiscard]] bool isInSeveralNamespaces(std::string_view function) const;

 private:
  using Hits = std::vector<const Entities*>;

  void collect(const Scope& scope, size_t word, std::vector<const Scope*>& seen, Hits& hits) const;
  [[nodiscard]] const Entities& lookUpUnqualified(size_t word) const;

  const BracketedCode& code_;
  std::deque<Entity> entities_;
  std::deque<Scope> scopes_;  // The global one is the first.
  std::map<size_t, Scope*> scopeFrom_;
  std::unordered_set<std::string_view> allNames_;
  std::unordered_map<std::string_view, const Scope*> namespaceOfFunction_;  // Null for several.
  mutable int depth_ = 0;  // Of qualifiers and aliases that are being followed.
};

}  // namespace kflags::frozen
