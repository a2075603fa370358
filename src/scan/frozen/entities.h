// What a unit declares, as far as its tokens tell. Every position is the index of a token.
#pragma once

#include <unordered_map>
#include <utility>

#include "frozen/bracketed_code.h"
#include "kflags/scan/run_time_switches.h"

namespace kflags::frozen {

inline constexpr std::string_view kArithmeticWords =
    "bool char short int long unsigned signed float double";

// The name under which a class's scope lists its constructors.
inline constexpr std::string_view kConstructorName = "(constructor)";

struct Entity;
struct Scope;

// A type as a declaration spells it.
struct WrittenType {
  TokenRange specifiers;
  size_t name = kNoToken;                // The last word of the type's name, or its last keyword.
  const Entity* definedClass = nullptr;  // The class whose body is among the specifiers.
  bool isReference = false;
  bool isPointer = false;
  bool isArray = false;
};

// The parentheses of an `if`, a `switch` or a loop.
struct Condition {
  TokenRange tokens;
  const Condition* outer;
};

// Code that gives a value: the operand of a `return`, or a statement that changes a variable.
struct ValueSource {
  TokenRange tokens;
  const Condition* condition = nullptr;  // The innermost one around the code.
};

struct Entity {
  enum class Kind {
    kSwitchMacro,
    kSwitchConstant,
    kNamespace,
    kClass,
    kTypeWithoutMembers,  // An enum, or the type of a function.
    kTypeAlias,
    kUnknown,  // A template parameter, or a name that was imported from nowhere known.
    kVariable,
    kFunction,
    kLambda,
  };
  enum class Storage { kAutomatic, kMember, kStatic };

  Kind kind;
  size_t name = kNoToken;
  const RunTimeSwitch* subject = nullptr;  // Of a switch's macro or constant.
  Scope* members = nullptr;                // Of a namespace, or of a class that is defined.
  bool isSpecialised = false;              // A class template, whose members are then unknown.
  WrittenType type = {};                   // Of a variable or an alias, or a function's result.

  Storage storage = Storage::kAutomatic;
  TokenRange initialiser = {};  // With its brackets, but without `=`. Or a default argument.

  // A function's parameters, or a class's bases and data members. A base is a nameless variable.
  std::vector<const Entity*> parts = {};
  bool isVariadic = false;
  std::string signature = {};                       // The parameters' types, as they are spelt.
  const Entity* definition = nullptr;               // Of a function, if the unit has it.
  std::vector<TokenRange> memberInitialisers = {};  // Each with its name.
  TokenRange body = {};

  // What a function returns, what a constructor's body gives to members, or what changes an
  // automatic variable. In the order of the code.
  std::vector<ValueSource> sources = {};
};

using Entities = std::vector<Entity*>;

struct Scope {
  enum class Kind { kNamespace, kClass, kBlock };
  struct Name {
    size_t visibleFrom;
    Entities entities;
  };

  Kind kind;
  Scope* parent;
  Entity* owner = nullptr;  // Of a class's scope.
  std::unordered_map<std::string_view, Name> names = {};
  std::vector<const Scope*> imports = {};  // Base classes, and namespaces of using-directives.
  bool hasUnknownNames = false;            // Such as those of a base class that was not found.
};

}  // namespace kflags::frozen
