// Follows each static variable's initialiser to the run-time switches whose values it takes: at
// once, or through the unit's references, local variables, functions and constructors.
#include "kflags/scan/frozen_reads.h"

#include "frozen/reference_uses.h"
#include "frozen/unit_parser.h"

namespace kflags {
namespace frozen {
namespace {

constexpr std::string_view kUnevaluated =
    "sizeof decltype alignof _Alignof __alignof__ __alignof typeof __typeof __typeof__ noexcept "
    "typeid requires _Generic __builtin_constant_p";

// How an expression or an entity depends on a switch.
struct Dependence {
  const RunTimeSwitch* subject = nullptr;  // Null if it does not.
  bool isReference = false;                // It refers to the switch's memory, and is no copy.
  size_t token = kNoToken;                 // The name that brings the switch in.

  explicit operator bool() const { return subject != nullptr; }
};

using Dependences = std::vector<Dependence>;

// A copy, if there is one, as that is what freezes.
Dependence firstCopyOrReference(const Dependences& all) {
  const auto copy = std::ranges::find(all, false, &Dependence::isReference);
  return copy != all.end() ? *copy : all.empty() ? Dependence() : all[0];
}

Dependence copyAmong(const Dependences& all) {
  const Dependence strongest = firstCopyOrReference(all);
  return strongest.isReference ? Dependence() : strongest;
}

// Each function whose name starts with `of` gives the dependence of what the name says.
class ReadFinder {
 public:
  ReadFinder(Tokens tokens, const RunTimeSwitches& switches)
      : code_(tokens), names_(code_, switches), unit_(code_, names_), uses_(code_, names_) {
    for (const RunTimeSwitch& one : switches.all) {
      for (const std::string* name : {&one.macro, &one.kflagName, &one.member})
        macroNames_.emplace(*name, &one);
    }
  }

  std::vector<FrozenRead> run() {
    std::vector<FrozenRead> reads;
    for (const Entity* variable : unit_.staticVariables) {
      for (const Dependence& one : initialisation({variable, variable->initialiser})) {
        if (one.isReference) continue;
        const std::string_view name = code_[one.token];
        const bool isDirect = macroNames_.contains(name) || name == one.subject->constant;
        reads.push_back({one.subject, std::string(code_[variable->name]),
                         std::string(isDirect ? "" : name), one.token, variable->name});
      }
    }
    return reads;
  }

 private:
  // Each entity and condition is judged once. One that is still being judged depends on nothing.
  Dependence memoised(const void* key, const auto& judge) {
    constexpr int kDeepest = 200;
    if (depth_ == kDeepest) return {};
    const auto [known, isNew] = judged_.try_emplace(key);
    Dependence& result = known->second;
    if (isNew) {
      ++depth_;
      result = judge();
      --depth_;
    }
    return result;
  }

  // The reads in the code. A reference is among them only if it binds the destination.
  Dependences search(const Destination& destination) {
    Dependences found;
    for (size_t at = destination.code.begin; at < destination.code.end;) {
      if (code_[at] == "[" && unit_.lambdas.contains(at)) {
        at = searchLambda(at, destination.code, found);
      } else if (!code_.isWord(at)) {
        ++at;
      } else if (code_.isOneOf(at, kUnevaluated)) {
        at = afterUnevaluated(at);
      } else if (code_.isOneOf(at, "struct class union") &&
                 code_.isOneOf(at + (code_.isWord(at + 1) ? 2 : 1), "{ :")) {
        at = code_.after(code_.find({at, destination.code.end}, "{ ;"));
      } else {
        searchName(at++, destination, found);
      }
    }
    return found;
  }

  [[nodiscard]] size_t afterUnevaluated(size_t keyword) const {
    size_t at = keyword + 1;
    while (code_.isWord(at) || code_.isScopeOperator(at)) at += code_.isWord(at) ? 1 : 2;
    if (code_[at] == "(") at = code_.after(at);
    return code_[keyword] == "requires" && code_[at] == "{" ? code_.after(at) : at;
  }

  // A lambda's captures are read at once, but its body only if it is called on the spot.
  size_t searchLambda(size_t start, TokenRange limit, Dependences& found) {
    const Entity& lambda = *unit_.lambdas.at(start);
    const TokenRange whole{start, lambda.body.end + 1};
    extend(found, search({nullptr, {start + 1, code_.after(start)}}));
    const TokenRange callee = uses_.widened(whole, limit);
    const bool isInvoked = code_[callee.begin - 1] == "(" && code_[callee.begin - 2] == "invoke";
    if (code_[callee.end] == "(" || isInvoked) {
      extend(found, readsOfCall(lambda));
    } else if (code_.isOneOf(start + 1, "= &")) {
      extend(found, capturedCopies(lambda));
    }
    return whole.end;
  }

  // Any read in a lambda's body counts, unless the lambda always returns the same literal.
  Dependences readsOfCall(const Entity& lambda) {
    const auto isFirstLiteral = [&](const ValueSource& result) {
      const size_t at = result.tokens.begin;
      return result.tokens.end == at + 1 && !code_.isIdentifier(at) &&
             code_[at] == code_[lambda.sources[0].tokens.begin];
    };
    if (std::ranges::all_of(lambda.sources, isFirstLiteral)) return {};
    return search({nullptr, lambda.body});
  }

  // The local variables that a default capture takes from the function around the lambda.
  Dependences capturedCopies(const Entity& lambda) {
    Dependences found;
    for (size_t at = lambda.body.begin; at < lambda.body.end; ++at) {
      const Entity* entity = code_.isMemberAccess(at) ? nullptr : names_.lookUpFirst(at);
      if (entity == nullptr || entity->kind != Entity::Kind::kVariable ||
          entity->storage != Entity::Storage::kAutomatic || entity->name > lambda.name)
        continue;
      const Dependence local = ofVariable(*entity);
      if (local && local.token < lambda.name &&
          (!local.isReference || code_[lambda.name + 1] == "="))
        found.push_back({local.subject, false, at});
    }
    return found;
  }

  void searchName(size_t word, const Destination& destination, Dependences& found) {
    if (const RunTimeSwitch* subject = macroAt(word)) {
      found.push_back({subject, false, word});
      return;
    }
    if (code_.isScopeOperator(word + 1)) return;
    size_t end = word + 1;
    Dependence one = ofName(word, end);
    if (!one) return;
    one.token = word;
    if (one.isReference) {
      const auto use = uses_.classify({code_.startOfName(word), end}, destination, *one.subject);
      if (use == ReferenceUses::Use::kCopiesNothing) return;
      one.isReference = use == ReferenceUses::Use::kBindsDestination;
    }
    found.push_back(one);
  }

  // As it is written, or as the preprocessor has expanded it.
  [[nodiscard]] const RunTimeSwitch* macroAt(size_t at) const {
    const auto [first, last] = macroNames_.equal_range(code_[at]);
    for (auto found = first; found != last; ++found) {
      const RunTimeSwitch& one = *found->second;
      if (code_[at] == one.macro || (code_[at] == one.member && code_[at - 1] == ".") ||
          (code_[at] == one.kflagName && code_[at - 2] == "KFLAG"))
        return &one;
    }
    return nullptr;
  }

  // A member is looked up only if the object's class is known.
  [[nodiscard]] const Entities* entitiesNamedAt(size_t word) const {
    if (!code_.isMemberAccess(word)) return &names_.lookUp(word);
    const Entity* object = code_[word - 1] == "." && !code_.isMemberAccess(word - 2)
                               ? names_.lookUpFirst(word - 2)
                               : nullptr;
    if (object == nullptr || object->kind != Entity::Kind::kVariable) return nullptr;
    const ResolvedType type = names_.resolve(object->type);
    // Through a reference, a call may be virtual.
    if (type.knownClass == nullptr || type.isReference) return nullptr;
    return &NameTable::declaredIn(*type.knownClass->members, code_[word]);
  }

  // For a call, `end` is moved behind the arguments.
  Dependence ofName(size_t word, size_t& end) {
    const Entities* found = entitiesNamedAt(word);
    if (found == nullptr || found->empty()) return {};
    // A static variable may be declared before it is defined.
    const Entity& entity = found->back()->kind == Entity::Kind::kVariable &&
                                   found->front()->kind == Entity::Kind::kVariable
                               ? *found->back()
                               : *found->front();
    if (entity.kind == Entity::Kind::kSwitchConstant) return {entity.subject, true};
    if (entity.kind == Entity::Kind::kVariable) return ofUseOfVariable(entity, word);
    const size_t open = code_.afterWord(word);
    if (entity.kind == Entity::Kind::kFunction) {
      if (code_[open] != "(") return {};
      end = code_.after(open);
      return ofCall(*found, word, open);
    }
    const bool hasArguments = code_.isOneOf(open, "( {");
    // In `std::function<T()>`, no object is made.
    if (hasArguments ? code_.isOneOf(code_.after(open), "> >>")
                     : code_[code_.startOfName(word) - 1] != "new" || code_[open] == "*")
      return {};
    return ofNewObject(names_.resolve({{word, word + 1}, word}), hasArguments ? open : kNoToken);
  }

  Dependence ofUseOfVariable(const Entity& variable, size_t word) {
    if (variable.name == word) return {};
    const auto lambda = unit_.lambdas.find(variable.initialiser.begin);
    if (code_[word + 1] == "(" && lambda != unit_.lambdas.end() &&
        lambda->second->body.end + 1 == variable.initialiser.end &&
        code_[variable.type.name] == "auto") {
      const Entity& called = *lambda->second;
      if (const Dependence result =
              memoised(&called, [&] { return copyAmong(readsOfCall(called)); }))
        return result;
    }
    const Dependence one = ofVariable(variable);
    // A static copy has its own error, and a member's initialiser may not have been used.
    if (variable.storage == Entity::Storage::kStatic) return one.isReference ? one : Dependence();
    return variable.storage == Entity::Storage::kAutomatic && one.token < word ? one : Dependence();
  }

  Dependence ofVariable(const Entity& variable) {
    return memoised(&variable, [&] {
      const Dependence initial =
          firstCopyOrReference(initialisation({&variable, variable.initialiser}));
      return initial ? initial : ofSources(variable, nullptr);
    });
  }

  // The first of an entity's sources that depends on a switch, itself or by a condition around it.
  Dependence ofSources(const Entity& entity, const Entity* destination) {
    Dependence reference;
    for (const ValueSource& source : entity.sources) {
      Dependence one =
          firstCopyOrReference(destination != nullptr && code_[source.tokens.begin] == "{"
                                   ? initialisation({destination, source.tokens})
                                   : search({destination, source.tokens}));
      for (const Condition* condition = source.condition;
           !one && condition != nullptr && condition->tokens.begin > entity.name;
           condition = condition->outer)
        one = memoised(condition, [&] { return copyAmong(search({nullptr, condition->tokens})); });
      if (one && !one.isReference) return one;
      if (one) reference = one;
    }
    return reference;
  }

  // The reads in an initialiser, and that of the constructor which it calls.
  Dependences initialisation(const Destination& destination) {
    Dependences found = search(destination);
    const TokenRange code = destination.code;
    if (!found.empty() || destination.entity == nullptr ||
        (!code.empty() &&
         (!code_.isOneOf(code.begin, "( {") || code_.after(code.begin) != code.end)))
      return found;
    const WrittenType& written = destination.entity->type;
    const ResolvedType type = names_.resolve(written);
    if (type.isArray && code.end > code.begin + 2) return found;
    if (const Dependence made = ofNewObject(type, code.empty() ? kNoToken : code.begin)) {
      const bool isNamed = code_.isIdentifier(written.name);
      found.push_back({made.subject, false, isNamed ? written.name : destination.entity->name});
    }
    return found;
  }

  // Which overload is called is not known, so each one that fits has to depend on a switch.
  static Dependence ofAllOverloads(const std::vector<const Entity*>& functions, const auto& judge) {
    Dependences all;
    for (const Entity* function : functions) {
      all.push_back(judge(*function));
      if (!all.back()) return {};
    }
    return firstCopyOrReference(all);
  }

  Dependence ofDefaultArguments(const Entity& function, size_t argumentCount) {
    for (size_t i = argumentCount; i < function.parts.size(); ++i) {
      const Dependence one = ofVariable(*function.parts[i]);
      if (one && !one.isReference) return one;
    }
    return {};
  }

  Dependence ofCall(const Entities& overloads, size_t word, size_t open) {
    const std::vector<TokenRange> arguments = code_.items(code_.inside(open));
    const bool mayFindOthers =
        code_.startOfName(word) == word && !code_.isMemberAccess(word) &&
        names_.isInSeveralNamespaces(code_[word]) &&
        std::ranges::any_of(arguments, [&](TokenRange one) { return code_.isWord(one.begin); });
    if (mayFindOthers) return {};
    return ofAllOverloads(
        viableFunctions(overloads, arguments.size()), [&](const Entity& function) {
          const Dependence given = ofDefaultArguments(function, arguments.size());
          const Entity* definition = function.definition;
          if (given || definition == nullptr) return given;
          return memoised(definition, [&] { return ofSources(*definition, definition); });
        });
  }

  // `open` is the bracket of the arguments, or kNoToken.
  Dependence ofNewObject(const ResolvedType& type, size_t open) {
    if (type.knownClass == nullptr || type.isPointer || (type.isReference && code_[open] != "{"))
      return {};
    const Entity& made = *type.knownClass;
    const std::vector<TokenRange> arguments = code_.items(code_.inside(open));
    if (arguments.size() == 1 && isObjectOf(made, arguments[0])) return {};
    if (NameTable::declaredIn(*made.members, kConstructorName).empty())
      return arguments.empty() ? memoised(&made, [&] { return ofAggregate(made, {}); })
                               : ofAggregate(made, arguments);
    return ofAllOverloads(
        viableConstructors(names_, made, arguments.size()), [&](const Entity& one) {
          const Dependence given = ofDefaultArguments(one, arguments.size());
          if (given || one.definition == nullptr) return given;
          return memoised(one.definition, [&] { return ofConstructor(made, *one.definition); });
        });
  }

  // Whether the argument is a variable of this class, or a call that gives one, so that it is
  // copied.
  [[nodiscard]] bool isObjectOf(const Entity& type, TokenRange argument) const {
    const Entity* named = names_.lookUpFirst(code_.lastWordOfName(argument.begin));
    return named != nullptr && (named == &type || names_.resolve(named->type).knownClass == &type);
  }

  Dependence ofAggregate(const Entity& type, const std::vector<TokenRange>& items) {
    Strings given;
    for (size_t i = 0; i < items.size() && i < type.parts.size(); ++i) {
      const bool isDesignated = code_[items[i].begin] == ".";
      given.emplace_back(isDesignated ? code_[items[i].begin + 1] : nameOfPart(*type.parts[i]));
    }
    return ofDefaultMembers(type, given);
  }

  Dependence ofConstructor(const Entity& type, const Entity& constructor) {
    Strings given;
    for (const TokenRange initialiser : constructor.memberInitialisers) {
      const Destination member = destinationOfMemberInitialiser(code_, type, initialiser);
      if (const Dependence one = copyAmong(initialisation(member))) return one;
      given.emplace_back(code_[code_.lastWordOfName(initialiser.begin)]);
    }
    if (const Dependence one = ofSources(constructor, nullptr)) return one;
    const bool delegates = contains(given, code_[type.name]);
    return delegates ? Dependence() : ofDefaultMembers(type, given);
  }

  // Of the bases and members other than those that are `given` a value.
  Dependence ofDefaultMembers(const Entity& type, const Strings& given) {
    for (const Entity* part : type.parts) {
      if (contains(given, nameOfPart(*part))) continue;
      const Dependence one = ofVariable(*part);
      if (one && !one.isReference) return one;
    }
    return {};
  }

  [[nodiscard]] std::string_view nameOfPart(const Entity& part) const {
    return code_[part.name != kNoToken ? part.name : part.type.name];
  }

  BracketedCode code_;
  NameTable names_;
  UnitParser unit_;
  ReferenceUses uses_;
  std::unordered_multimap<std::string_view, const RunTimeSwitch*> macroNames_;
  std::unordered_map<const void*, Dependence> judged_;
  int depth_ = 0;
};

}  // namespace
}  // namespace frozen

std::vector<FrozenRead> findFrozenReads(Tokens code, const RunTimeSwitches& switches) {
  return frozen::ReadFinder(code, switches).run();
}

}  // namespace kflags
