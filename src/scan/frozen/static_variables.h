// Goes through a unit's declarations, and lists the initialisers that run only once.
#pragma once

#include <map>
#include <set>

#include "frozen/bracketed_code.h"

namespace kflags {

inline constexpr std::string_view kArithmeticWords =
    "bool char short int long unsigned signed float double";

// At namespace scope, a static data member, or a `static` or `thread_local` one of a function.
struct StaticVariable {
  size_t name;
  TokenRange type;         // The tokens before the first name of its declaration.
  bool isReference;        // By its own declarator.
  TokenRange initialiser;  // With its brackets, but without its `=`.
  size_t outermost;        // The start of the declaration at namespace scope that holds it.
};

// The body of a function is its `initialiser`.
struct DefinedFunction {
  StaticVariable result;
  bool isFree;  // At namespace scope, with an unqualified name.
};

// A using-declaration, a using-directive, or the inside of a namespace.
struct OpenedName {
  TokenRange name;   // Qualified.
  TokenRange reach;  // The tokens that can see it.
  bool isNamespace;
};

struct Declarations {
  explicit Declarations(const BracketedCode& code);

  std::vector<StaticVariable> variables;
  std::vector<DefinedFunction> functions;
  std::vector<OpenedName> opened;
  std::vector<std::pair<std::string_view, TokenRange>> namespaceAliases;
  // The unqualified names that are declared in a namespace, a class or an enum, and their types.
  std::set<std::string_view> declared;
  // Classes, and aliases of references. A variable of such a type may refer to its initialiser.
  std::set<std::string_view> indirectTypes = {"reference_wrapper", "decltype"};
  // By the name of a type: whether all types of that name have constructors only from numbers.
  std::map<std::string_view, bool> copiesArguments;
};

}  // namespace kflags
