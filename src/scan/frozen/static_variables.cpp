#include "frozen/static_variables.h"

namespace kflags {
namespace {

constexpr std::string_view kStaticWords = "static thread_local _Thread_local __thread";
// The parentheses after these words are no part of a declarator.
constexpr std::string_view kSpecifiersWithArguments =
    "__attribute__ __attribute __declspec alignas _Alignas __align__ __launch_bounds__ decltype "
    "typeof __typeof __typeof__ explicit asm __asm __asm__ _Pragma __pragma _Atomic";

class DeclarationParser {
 public:
  DeclarationParser(const BracketedCode& code, Declarations& found) : code_(code), found_(found) {}

  enum class Scope { kNamespace, kClass, kBlock };

  void parseMembers(TokenRange range, Scope scope) {
    for (size_t at = range.begin; at < range.end;) {
      if (scope == Scope::kNamespace) outermost_ = at;
      at = parseStatement({at, range.end}, scope);
    }
  }

 private:
  // What has been seen of a declaration.
  struct Head {
    size_t start;
    bool isStatic;
    size_t name = SIZE_MAX;
    size_t typeEnd = SIZE_MAX;
    size_t nameCount = 0;
    bool isReference = false;
    bool hasParameters = false;
    bool isExempt = false;  // It declares no variable, or the compiler demands a constant.
    std::string_view classKey = {};
    std::string_view className = {};
  };

  // These two return the index after what they have parsed.
  size_t parseStatement(TokenRange rest, Scope scope) {
    const size_t at = rest.begin;
    if (code_.isOneOf(at, "; inline __extension__ export")) return at + 1;
    if (code_.isOneOf(at, "public protected private") && code_[at + 1] == ":") return at + 2;
    if (code_[at] == "template" && code_[at + 1] == "<") return code_.afterAngles(at + 1);
    if (code_[at] == "extern" && code_[at + 1].starts_with('"') && code_[at + 2] == "{") {
      parseMembers(code_.inside(at + 2), scope);
      return code_.after(at + 2);
    }
    if (code_.isOneOf(at, "namespace using")) return parseNameImport(rest);
    return parseDeclaration(rest, scope);
  }

  size_t parseNameImport(TokenRange rest) {
    const size_t at = rest.begin;
    const size_t end = code_.find(rest, code_[at] == "using" ? ";" : "; {");
    const size_t equals = code_.find({at, end}, "=");
    if (code_[end] == "{") {
      found_.opened.push_back({{at + 1, end}, code_.inside(end), true});
      parseMembers(code_.inside(end), Scope::kNamespace);
    } else if (code_[at] == "namespace") {
      found_.namespaceAliases.emplace_back(code_[at + 1], TokenRange{equals + 1, end});
    } else if (equals < end) {
      noteAlias(at + 1, {equals, end});
    } else {
      const bool isNamespace = code_[at + 1] == "namespace";
      for (size_t name = at + (isNamespace ? 2 : 1); name < end;) {
        const size_t comma = code_.find({name, end}, ",");
        found_.opened.push_back({{name, comma}, {end, rest.end}, isNamespace});
        name = comma + 1;
      }
    }
    return code_.after(end);
  }

  void noteAlias(size_t name, TokenRange type) {
    found_.copiesArguments[code_[name]] = false;
    for (size_t at = type.begin; at < type.end; ++at) {
      if (code_.isOneOf(at, "& &&") || found_.indirectTypes.contains(code_[at]))
        found_.indirectTypes.insert(code_[name]);
    }
  }

  // For a function's body, or an expression that may have a lambda.
  void parseCode(TokenRange range) {
    for (size_t at = range.begin; at < range.end;) {
      if (code_.isOneOf(at, kStaticWords)) {
        at = parseDeclaration({at, range.end}, Scope::kBlock);
      } else if (code_.isOneOf(at, "namespace using")) {
        at = parseNameImport({at, range.end});
      } else {
        if (code_.partner(at) > at) parseCode(code_.inside(at));
        at = code_.after(at);
      }
    }
  }

  size_t parseDeclaration(TokenRange rest, Scope scope) {
    Head head{rest.begin, scope == Scope::kNamespace};
    size_t at = rest.begin;
    while (at < rest.end && code_[at] != ";") {
      if (code_[at] == "{" && isFunctionBody(head, at)) {
        if (head.hasParameters && code_[head.name + 1] == "(") {
          found_.functions.push_back(
              {{head.name, {head.start, head.name}, head.isReference, code_.inside(at), outermost_},
               scope == Scope::kNamespace && code_.startOfName(head.name) == head.name});
        }
        parseCode(code_.inside(at));
        // Otherwise it was a member's initialiser in a constructor.
        if (!code_.isOneOf(code_.after(at), ", { .")) return code_.after(at);
        at = code_.after(at);
      } else {
        at = parsePart(head, {at, rest.end}, scope);
      }
    }
    if (code_[rest.begin] == "typedef") noteAlias(head.name, {rest.begin, at});
    return at + 1;
  }

  [[nodiscard]] bool isFunctionBody(const Head& head, size_t open) const {
    if (head.hasParameters) return true;
    const TokenRange inside = code_.inside(open);
    return head.classKey.empty() &&
           (!code_.isOneOf(code_.after(open), "; ,") || code_.find(inside, ";") < inside.end);
  }

  size_t parsePart(Head& head, TokenRange rest, Scope scope) {
    const size_t at = rest.begin;
    const std::string_view text = code_[at];
    if (code_.isWord(at)) return parseWord(head, rest, scope);
    if (text == "=") {
      const TokenRange value{at + 1, endOfInitialiser({at + 1, rest.end})};
      addVariable(head, value);
      return value.end;
    }
    if (text == "{" && !head.classKey.empty()) {
      parseTypeBody(head, at);
    } else if (text == "{" || (text == "(" && isDirectInitialiser(head, at))) {
      addVariable(head, {at, code_.after(at)});
    } else if (text == "(") {
      head.hasParameters = true;
      parseCode(code_.inside(at));
    } else if (text == "," && head.classKey.empty() && !head.hasParameters) {
      head.isReference = false;
    } else if (text == "&" || text == "&&") {
      head.isReference = true;
    }
    return code_.after(at);
  }

  size_t parseWord(Head& head, TokenRange rest, Scope scope) {
    const size_t at = rest.begin;
    if (code_.isOneOf(at, kSpecifiersWithArguments) && code_[at + 1] == "(") {
      ++head.nameCount;
      return code_.after(at + 1);
    }
    if (code_[at] == "operator") {
      head.isExempt = head.hasParameters = true;
      return code_.find(rest, "( ;");
    }
    if (code_.isOneOf(at, kStaticWords)) {
      head.isStatic = true;
    } else if (code_.isOneOf(at, "typedef friend concept constexpr constinit namespace")) {
      head.isExempt = true;
    } else if (code_.isOneOf(at, "struct class union enum")) {
      if (head.classKey.empty()) head.classKey = code_[at];
    } else if (!head.hasParameters) {
      head.name = at;
      const bool isQualified = code_.isScopeOperator(at - 2);
      if (!isQualified) ++head.nameCount;
      if (!isQualified && scope != Scope::kBlock) found_.declared.insert(code_[at]);
      if (!head.classKey.empty() && head.classKey != "enum" &&
          code_.isOneOf(at + 1, "{ : ; final")) {
        found_.indirectTypes.insert(code_[at]);
        if (head.className.empty()) head.className = code_[at];
      }
    }
    return code_[at + 1] == "<" ? code_.afterAngles(at + 1) : at + 1;
  }

  void parseTypeBody(Head& head, size_t open) {
    const TokenRange body = code_.inside(open);
    if (head.classKey == "enum") {
      for (size_t at = body.begin; at < body.end; at = code_.find({at, body.end}, ",") + 1)
        found_.declared.insert(code_[at]);
    } else {
      parseMembers(body, Scope::kClass);
      // A specialisation has no className, and may have other constructors than its template.
      const bool isTemplate = code_[head.start - 1] == ">" || code_[head.start - 1] == ">>";
      bool& copies = found_.copiesArguments.try_emplace(head.className, true).first->second;
      copies = copies && !isTemplate && isMadeFromNumbers(head.className, body);
    }
    head.classKey = {};
    ++head.nameCount;
  }

  // Whether a class has constructors from numbers by value, and else only those that copy or move.
  [[nodiscard]] bool isMadeFromNumbers(std::string_view name, TokenRange body) const {
    bool takesNumber = false;
    for (size_t at = body.begin; at < body.end; at = code_.after(at)) {
      if (code_[at] == "using") return false;  // It may inherit constructors.
      if (code_[at] != name || code_[at + 1] != "(") continue;
      const TokenRange list = code_.inside(at + 1);
      for (size_t start = list.begin; start < list.end;) {
        const size_t end = code_.find({start, list.end}, ",");
        const size_t type = code_[start] == "const" ? start + 1 : start;
        if (code_[type] != name) {
          if (!code_.isOneOf(type, kArithmeticWords) || code_.find({type, end}, "& && (") < end)
            return false;
          takesNumber = true;
        }
        start = end + 1;
      }
    }
    return takesNumber;
  }

  // Parameters pass for an initialiser too, but only their defaults and bounds could read a switch.
  [[nodiscard]] bool isDirectInitialiser(const Head& head, size_t open) const {
    const TokenRange inside = code_.inside(open);
    return !head.hasParameters && head.nameCount >= 2 && head.name + 1 == open &&
           code_.isOneOf(code_.after(open), "; ,") && code_.find(inside, "= [") == inside.end;
  }

  // A comma may also be one between template arguments.
  [[nodiscard]] size_t endOfInitialiser(TokenRange rest) const {
    for (size_t at = rest.begin;; ++at) {
      at = code_.find({at, rest.end}, ", ;");
      if (at == rest.end || code_[at] == ";") return at;
      size_t name = at + 1;
      while (code_.isOneOf(name, "* & const")) ++name;
      if (code_.isWord(name) && code_.isOneOf(name + 1, "= {")) return at;
    }
  }

  void addVariable(Head& head, TokenRange value) {
    if (head.typeEnd == SIZE_MAX) head.typeEnd = std::min(head.name, value.begin);
    // After parameters, `=` is that of `= default`, or of a pointer to a function.
    if (head.isStatic && !head.isExempt && head.name != SIZE_MAX && !head.hasParameters) {
      found_.variables.push_back(
          {head.name, {head.start, head.typeEnd}, head.isReference, value, outermost_});
    }
    parseCode(value);
  }

  const BracketedCode& code_;
  Declarations& found_;
  size_t outermost_ = 0;
};

}  // namespace

Declarations::Declarations(const BracketedCode& code) {
  if (!code.isBalanced()) return;
  DeclarationParser(code, *this)
      .parseMembers({0, code.size()}, DeclarationParser::Scope::kNamespace);
}

}  // namespace kflags
