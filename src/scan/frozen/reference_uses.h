// A switch's constant is a reference to memory. This proves of some uses that they copy no value.
#pragma once

#include "frozen/name_table.h"

namespace kflags::frozen {

// What some code initialises: a variable, or a function's result.
struct Destination {
  const Entity* entity = nullptr;  // Null for other code, such as a condition.
  TokenRange code;
};

// The functions among `candidates` that can take this many arguments. Nothing if a candidate is no
// function, or if there are very many.
std::vector<const Entity*> viableFunctions(const Entities& candidates, size_t argumentCount);

// The constructors of a class that can take this many arguments, without those that copy or move.
std::vector<const Entity*> viableConstructors(const NameTable& names, const Entity& type,
                                              size_t argumentCount);

// The data member that a constructor's initialiser names, with its brackets. No entity for a base.
Destination destinationOfMemberInitialiser(const BracketedCode& code, const Entity& type,
                                           TokenRange initialiser);

class ReferenceUses {
 public:
  enum class Use {
    kMayCopy,
    kBindsDestination,  // The destination becomes another name for the switch.
    kCopiesNothing,     // It takes the address, or binds some other reference.
  };

  ReferenceUses(const BracketedCode& code, const NameTable& names) : code_(code), names_(names) {}

  // `mention` is an expression within the destination's code that refers to the switch's memory.
  Use classify(TokenRange mention, const Destination& destination, const RunTimeSwitch& subject);

  // With the parentheses around it that only group.
  [[nodiscard]] TokenRange widened(TokenRange range, TokenRange limit) const;

 private:
  [[nodiscard]] bool isArgumentOf(TokenRange use, std::string_view functions) const;
  [[nodiscard]] TokenRange wholeCall(TokenRange argument) const;
  [[nodiscard]] bool isAddressOperator(size_t at) const;
  [[nodiscard]] bool isDereferenced(TokenRange pointer, TokenRange limit) const;
  [[nodiscard]] TokenRange wholeConditional(TokenRange branch, TokenRange limit,
                                            const RunTimeSwitch& subject) const;
  [[nodiscard]] bool hasTypeOf(const ResolvedType& type, const RunTimeSwitch& subject) const;
  [[nodiscard]] bool refersTo(const Entity& variable, const RunTimeSwitch& subject) const;
  [[nodiscard]] const Entity* aggregateMember(const Entity& type, size_t open, size_t token) const;
  [[nodiscard]] ResolvedType typeMadeBy(size_t open, const Destination& destination) const;
  bool bindsArgument(TokenRange use, const Destination& destination, const RunTimeSwitch& subject);
  bool onlyBindsParameter(const Entity& function, size_t index, const Entity* madeClass,
                          const RunTimeSwitch& subject);

  const BracketedCode& code_;
  const NameTable& names_;
  std::map<std::pair<const Entity*, const RunTimeSwitch*>, bool> isOnlyBound_;  // By parameter.
  int depth_ = 0;
};

}  // namespace kflags::frozen
