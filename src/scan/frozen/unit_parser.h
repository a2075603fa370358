// Goes once through a unit, fills its name table, and lists the variables that are initialised only
// once. It takes any balanced tokens, and skips what it does not understand: `kflags check` gives
// it code without the system's headers, and so with unknown types and macros.
#pragma once

#include "frozen/name_table.h"

namespace kflags::frozen {

inline constexpr std::string_view kStaticWords = "static thread_local _Thread_local __thread";

class UnitParser {
 public:
  UnitParser(const BracketedCode& code, NameTable& names);

  // At namespace scope, static data members, and the `static` and `thread_local` ones of functions.
  // Those that the compiler wants a constant for are left out.
  std::vector<const Entity*> staticVariables;
  std::unordered_map<size_t, const Entity*> lambdas;  // By their first token.

 private:
  // A declaration, up to the name that is being declared.
  struct Head {
    WrittenType type;
    size_t name = kNoToken;
    bool isStatic = false;
    bool isExtern = false;
    bool isInline = false;
    bool isConstant = false;  // `constexpr` or `constinit`.
    bool isTypedef = false;
    bool isFriend = false;
    bool isOperator = false;  // Or a destructor.
  };

  // A statement that may change the variable which `target` names.
  struct Change {
    size_t target;
    ValueSource source;
    Entity* function;
  };

  // Makes a scope the current one from a token on, until leave() is called.
  Scope* enter(Scope& scope, size_t first);
  Scope* enterBlock(size_t first);
  void leave(Scope* previous, size_t next);

  // A function that takes the `rest` of a scope returns the index after what it has parsed.

  // In parse_scopes.cpp.
  void parseMembers(TokenRange range);
  size_t parseMember(TokenRange rest);
  size_t parseTemplateHead(size_t open);
  void declareTemplateParameters();
  size_t parseNamespace(TokenRange rest);
  size_t parseUsing(TokenRange rest);
  size_t parseClass(Head& head, TokenRange rest);
  void parseBases(Entity& derived, TokenRange list);
  size_t parseEnum(Head& head, TokenRange rest);

  // In parse_declarations.cpp.
  size_t parseDeclaration(TokenRange rest);
  size_t parseHead(Head& head, TokenRange rest);
  size_t parseHeadWord(Head& head, TokenRange rest);
  [[nodiscard]] bool groupsDeclarator(size_t open) const;
  [[nodiscard]] bool isConstructor(const Head& head) const;
  [[nodiscard]] bool holdsArguments(size_t open) const;
  Scope* enterDeclarator(const Head& head, size_t first);
  size_t parseVariable(const Head& head, TokenRange rest);
  size_t parseFunction(const Head& head, TokenRange rest);
  void parseParameters(Entity& function, size_t open);
  void declareFunction(Scope& scope, std::string_view name, Entity& function);
  WrittenType parseType(TokenRange range);

  // In parse_statements.cpp.
  void parseBody(Entity& function, size_t open);
  void parseBlock(size_t open);
  size_t parseStatement(TokenRange rest);
  size_t parseControl(TokenRange rest);
  [[nodiscard]] bool startsDeclaration(size_t at) const;
  void parseExpression(TokenRange range);
  size_t parseLambda(TokenRange rest);
  void noteChanges(TokenRange statement);
  void attachChanges();

  const BracketedCode& code_;
  NameTable& names_;
  Scope* scope_;
  Entity* function_ = nullptr;
  const Condition* condition_ = nullptr;
  int controlDepth_ = 0;
  std::vector<size_t> templateParameters_;  // Of the declaration that is being parsed.
  std::deque<Condition> conditions_;
  std::vector<Change> changes_;
};

}  // namespace kflags::frozen
