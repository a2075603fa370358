#include "kflags/scan/namespace_constants.h"

#include <set>
#include <unordered_map>

#include "frozen/bracketed_code.h"
#include "kflags/support/hash.h"

namespace kflags {
namespace {

// Words whose brackets hold no parameters.
constexpr std::string_view kDecorators =
    "__attribute__ __attribute __declspec alignas _Alignas decltype __decltype __typeof__ typeof "
    "__asm__ asm";

// One declaration at namespace or class scope, as far as its brackets tell.
struct DeclarationShape {
  TokenRange whole;
  size_t afterTemplate = 0;      // The token after any `template <...>`.
  size_t classKey = kNoToken;    // The struct, class, union or enum that `body` belongs to.
  size_t parameters = kNoToken;  // The opening bracket, if it declares a function.
  size_t body = kNoToken;        // The opening brace of a function, a class or an enum.
};

class ConstantFinder {
 public:
  explicit ConstantFinder(Tokens code) : code_(code) {}

  NamespaceConstants find() && {
    found_.isRead = code_.isBalanced();
    for (size_t at = 0; at < code_.size() && found_.isRead; ++at) {
      if (code_[at] == "using" && code_[at + 2] != "=")
        imported_.insert(code_[code_.find({at, code_.size()}, ";") - 1]);
    }
    if (found_.isRead) readNamespace({0, code_.size()}, "");
    return std::move(found_);
  }

 private:
  // What the declarations of a name rest on.
  struct Meaning {
    uint64_t hash = 0;
    bool dependsOnLayout = false;
  };

  void readNamespace(TokenRange range, const std::string& scope) {
    for (size_t at = range.begin; at < range.end;) {
      const bool isInline = code_[at] == "inline" && code_[at + 1] == "namespace";
      const bool isLinkage = code_[at] == "extern" && code_[at + 2] == "{";
      const size_t open = isInline || isLinkage || code_[at] == "namespace"
                              ? code_.find({at, range.end}, "{ ;")
                              : kNoToken;
      if (code_[open] == "{") {
        readNamespace(code_.inside(open), isInline ? scope : scope + namespaceName({at + 1, open}));
        at = code_.after(open);
        continue;
      }
      const DeclarationShape shape = shapeAt({at, range.end});
      readDeclaration(shape, scope);
      at = shape.whole.end;
    }
  }

  [[nodiscard]] std::string namespaceName(TokenRange head) const {
    std::string name;
    for (size_t at = head.begin; at < head.end; at = code_.after(at)) {
      if (code_.isIdentifier(at) && code_[at + 1] != "(" && code_[at - 1] != "inline")
        append(name, code_[at], "::");
    }
    return name;
  }

  [[nodiscard]] DeclarationShape shapeAt(TokenRange rest) const {
    DeclarationShape shape{rest, rest.begin};
    size_t at = rest.begin;
    while (code_[at] == "template" && code_[at + 1] == "<")
      shape.afterTemplate = at = code_.afterAngles(at + 1);
    bool hasInitialiser = false;
    bool listsMembers = false;  // It is in a constructor's list of initialisers.
    for (; at < rest.end && code_[at] != ";";
         at = code_.isIdentifier(at) ? code_.afterWord(at) : code_.after(at)) {
      const bool isFunction = shape.parameters != kNoToken;
      if (hasInitialiser) continue;
      if (code_[at] == "operator")
        at = code_.find({at + 2, rest.end}, "( ;") - 1;
      else if (code_[at] == "=")
        hasInitialiser = true;
      else if (code_[at] == ":" && !code_.isScopeOperator(at) && !code_.isScopeOperator(at - 1))
        listsMembers = isFunction;
      else if (code_.isOneOf(at, "struct class union enum") && shape.classKey == kNoToken)
        shape.classKey = at;
      else if (code_[at] == "(" && !isFunction && !code_.isOneOf(at - 1, kDecorators) &&
               !isDigit(code_[at + 1][0]))
        shape.parameters = at;
      else if (code_[at] == "{" && !isFunction && shape.classKey != kNoToken)
        shape.body = std::min(shape.body, at);
      else if (code_[at] == "{" && isFunction &&
               (!listsMembers || code_.isOneOf(at - 1, ") } ."))) {
        shape.body = at;
        shape.classKey = kNoToken;
        shape.whole.end = code_.after(at);
        return shape;
      }
    }
    if (shape.body == kNoToken) shape.classKey = kNoToken;
    shape.whole.end = std::min(at + 1, rest.end);
    return shape;
  }

  void readDeclaration(const DeclarationShape& shape, const std::string& scope) {
    const Meaning meaning = meaningOf(shape.whole);
    // A definition such as `void app::run()` sees the names of that namespace too.
    scope_ = "::" + scope;
    for (size_t word = code_.qualifier(shape.parameters - 1); word != kNoToken;
         word = code_.qualifier(word))
      append(scope_, code_[word], "::");
    const bool isTemplate = shape.afterTemplate != shape.whole.begin;
    const TokenRange declarators{shape.afterTemplate, shape.whole.end - 1};
    if (shape.classKey != kNoToken) {
      const std::string_view name = className(shape);
      remember(name, meaning);
      if (code_[shape.classKey] != "enum") classes_.insert(name);
      if (code_[shape.classKey] == "enum") {
        const bool isScoped = code_.isOneOf(shape.classKey + 1, "class struct");
        readEnumerators(shape.body, isScoped ? joined(scope, name, "::") : scope);
      }
    } else if (shape.parameters != kNoToken) {
      remember(code_[shape.parameters - 1], meaning);
    } else {
      const size_t before = found_.constants.size();
      const size_t firstEnd = code_.find(declarators, "= {");
      const TokenRange specifiers{declarators.begin, firstEnd};
      const bool isConstant = code_.find(specifiers, "const constexpr") != firstEnd &&
                              code_.find(specifiers, "typedef using extern") == firstEnd &&
                              !hasAttribute(specifiers, "device constant shared managed");
      for (const TokenRange item : code_.items(declarators))
        readDeclarator(item, scope, meaning, isConstant);
      if (isTemplate && found_.constants.size() > before) templates_.insert(before);
      if (!isConstant && !isTemplate) readOtherDeclaration(declarators, firstEnd);
    }
    readBody(shape);
  }

  // The name after the key, or else the one that a typedef gives.
  [[nodiscard]] std::string_view className(const DeclarationShape& shape) const {
    for (size_t at = shape.classKey; at < shape.body && code_[at] != ":"; at = code_.after(at)) {
      if (code_.isIdentifier(at) && !code_.isOneOf(at, kDecorators)) return code_[at];
    }
    return code_.isIdentifier(shape.whole.end - 2) ? code_[shape.whole.end - 2] : "";
  }

  void readDeclarator(TokenRange item, const std::string& scope, Meaning meaning, bool isConstant) {
    size_t name = kNoToken;
    bool isNumber = true;
    size_t at = item.begin;
    for (; at < item.end && !code_.isOneOf(at, "= {");
         at = code_.isIdentifier(at) ? code_.afterWord(at) : code_.after(at)) {
      if (code_[at] == "(" && !code_.isOneOf(at - 1, kDecorators)) break;
      if (code_.isIdentifier(at) && !code_.isOneOf(at, kDecorators)) {
        if (classes_.contains(code_[name]) && !code_.isScopeOperator(at - 2)) isNumber = false;
        name = at;
      }
      if (code_.isOneOf(at, "* &") || (code_[at] == "[" && at == name + 1)) isNumber = false;
    }
    if (name == kNoToken) return;
    remember(code_[name], meaning);
    // The others are a static member's definition, and a mutable pointer to constants.
    const bool isMutable = code_[name - 1] == "*" && code_.find(item, "constexpr") == item.end;
    if (isConstant && at < item.end && !code_.isScopeOperator(name - 2) && !isMutable)
      addConstant(name, scope, meaning, isNumber);
  }

  // An alias passes its constants on to the functions that name it. A variable uses them itself.
  void readOtherDeclaration(TokenRange declaration, size_t initialiser) {
    if (code_[declaration.begin] == "using")
      return carry(code_[declaration.begin + 1], declaration);
    if (code_[declaration.begin] == "typedef")
      return carry(code_[declaration.end - 1], declaration);
    const bool isForDevice =
        hasAttribute({declaration.begin, initialiser}, "device constant managed");
    for (size_t at = initialiser; at < declaration.end; ++at) {
      // A lambda's body may never run.
      if (code_[at] == "[" && !code_.endsOperand(at - 1)) return;
      if (const std::optional<size_t> constant = constantAt(at))
        addMention(*constant, {at, at, at, !isForDevice, isForDevice, false, true});
    }
  }

  void carry(std::string_view name, TokenRange range) {
    for (size_t at = range.begin; at < range.end; ++at) {
      if (const std::optional<size_t> constant = constantAt(at)) addOnce(carried_[name], *constant);
    }
  }

  // The constant that a token names, or those that its alias or its class's initialisers name.
  std::vector<size_t> constantsBehind(size_t token) {
    if (const std::optional<size_t> constant = constantAt(token)) return {*constant};
    const auto known = code_.isWord(token) && !code_.isMemberAccess(token)
                           ? carried_.find(code_[token])
                           : carried_.end();
    return known != carried_.end() ? known->second : std::vector<size_t>();
  }

  // An enumerator's value rests on those before it, but not on those after it.
  void readEnumerators(size_t body, const std::string& scope) {
    Meaning sum;
    const TokenRange list = code_.inside(body);
    for (size_t at = list.begin, end = 0; at < list.end; at = end + 1) {
      end = code_.endOfItem({at, list.end});
      const Meaning own = meaningOf({at, end});
      sum = {hashPair(sum.hash, own.hash), sum.dependsOnLayout || own.dependsOnLayout};
      remember(code_[at], sum);
      addConstant(at, scope, sum, true);
    }
  }

  void addConstant(size_t name, const std::string& scope, Meaning meaning, bool isNumber) {
    constantsByWord_.emplace(code_[name], found_.constants.size());
    found_.constants.push_back(
        {joined(scope, code_[name]), name, meaning.hash, meaning.dependsOnLayout, isNumber});
  }

  // Overloads and namespaces are not told apart, so a meaning covers all that has the name.
  void remember(std::string_view name, Meaning meaning) {
    Meaning& known = meanings_[name];
    known = {hashPair(known.hash, meaning.hash), known.dependsOnLayout || meaning.dependsOnLayout};
  }

  [[nodiscard]] Meaning meaningOf(TokenRange range) const {
    Meaning meaning;
    for (size_t at = range.begin; at < range.end; ++at) {
      // Only a CUDA compiler has __host__ and __device__, and they change no value.
      if (code_[at] == "__attribute__" && code_.isOneOf(at + 3, "host device")) {
        at = code_.partner(at + 1);
        continue;
      }
      meaning.hash = hashPair(meaning.hash, hash64(code_[at]));
      if (!code_.isWord(at)) continue;
      const auto known = meanings_.find(code_[at]);
      if (known != meanings_.end()) meaning.hash = hashPair(meaning.hash, known->second.hash);
      // An installed template, such as std::alignment_of, may ask for a layout too.
      const bool isUnknownTemplate = known == meanings_.end() && code_.isIdentifier(at) &&
                                     code_[at + 1] == "<" && code_.isScopeOperator(at - 2);
      meaning.dependsOnLayout =
          meaning.dependsOnLayout || isUnknownTemplate ||
          (known != meanings_.end() && known->second.dependsOnLayout) ||
          code_.isOneOf(at, "sizeof alignof __alignof__ _Alignof __builtin_offsetof");
    }
    return meaning;
  }

  [[nodiscard]] bool hasAttribute(TokenRange range, std::string_view words) const {
    for (size_t at = range.begin; at < range.end; ++at) {
      if (code_.isOneOf(at, words) && code_.isOneOf(at - 1, "( ,")) return true;
    }
    return false;
  }

  // 0 if the range has none.
  [[nodiscard]] uint64_t alignmentSpecifiers(TokenRange range) const {
    uint64_t hash = 0;
    for (size_t at = range.begin; at < range.end; ++at) {
      if (code_[at + 1] == "(" && code_.isOneOf(at, "alignas _Alignas aligned __aligned__"))
        hash = hashPair(hash, meaningOf(code_.inside(at + 1)).hash);
    }
    return hash;
  }

  // The function that the declaration defines, or the class with its functions and classes.
  void readBody(const DeclarationShape& shape) {
    if (shape.body == kNoToken) return;
    if (shape.classKey == kNoToken) return readFunction(shape.whole, shape.body);
    if (const uint64_t specifiers = alignmentSpecifiers(shape.whole); specifiers != 0)
      found_.alignedClasses.push_back({std::string(className(shape)), specifiers});
    const TokenRange members = code_.inside(shape.body);
    for (size_t at = members.begin; at < members.end;) {
      const DeclarationShape member = shapeAt({at, members.end});
      readBody(member);
      if (shape.afterTemplate == shape.whole.begin && member.parameters == kNoToken &&
          member.body == kNoToken &&
          code_.find(member.whole, "static using typedef template") == member.whole.end)
        carry(className(shape), {code_.find(member.whole, "= {"), member.whole.end});
      at = member.whole.end;
    }
  }

  void readFunction(TokenRange function, size_t body) {
    const TokenRange head{function.begin, body};
    const bool isForDevice = hasAttribute(head, "device global");
    const bool onHost = !isForDevice || hasAttribute(head, "host");
    const bool onDevice = isForDevice || code_.find(head, "constexpr") != body;
    std::vector<std::string_view> locals;
    for (size_t at = function.begin; at < function.end; ++at) {
      if (at > body && code_[at] == "__attribute__" && code_[at - 1] == "]") {
        const size_t lambdaBody = code_.find({at, code_.partner(code_.enclosing(at))}, "{ ;");
        if (code_[lambdaBody] == "{") {
          readFunction({at, code_.after(lambdaBody)}, lambdaBody);
          at = code_.partner(lambdaBody);
        }
      }
      const std::vector<size_t> constants = constantsBehind(at);
      if (constants.empty()) continue;
      // A name that follows a type declares a variable, which hides the constant.
      if (code_.isIdentifier(at - 1) ||
          code_.isOneOf(at - 1, "int long short char bool float double unsigned auto"))
        locals.push_back(code_[at]);
      if (!code_.isScopeOperator(at - 2) && contains(locals, code_[at])) continue;
      for (const size_t constant : constants)
        addMention(constant, {at, function.begin, function.end - 1, onHost, onDevice,
                              hasAttribute(head, "global")});
    }
  }

  // Whether the constant can be named here without a qualifier. `name` starts with `::`.
  [[nodiscard]] bool isVisible(std::string_view name) const {
    const std::string_view scope = name.substr(0, name.rfind("::"));
    const std::string_view innermost = scope.substr(scope.rfind(':') + 1);
    return scope.empty() || has(scope_, joined("::", innermost, "::")) ||
           imported_.contains(innermost) || imported_.contains(name.substr(scope.size() + 2));
  }

  // Of several constants with this word, a qualifier chooses. Without one it is the latest visible
  // one.
  std::optional<size_t> constantAt(size_t token) {
    if (!code_.isWord(token) || !constantsByWord_.contains(code_[token]) ||
        code_.isMemberAccess(token))
      return std::nullopt;
    const std::string_view word = code_[token];
    const size_t qualifier = code_.qualifier(token);
    const std::string ending = joined("::", code_[qualifier], "::", word);
    std::optional<size_t> chosen;
    const auto [first, last] = constantsByWord_.equal_range(word);
    for (auto one = first; one != last; ++one) {
      const std::string name = "::" + found_.constants[one->second].name;
      // The qualifier may also be an enum without a scope, or an alias of a namespace.
      const bool isOnlyOne = std::next(first) == last && !meanings_.contains(code_[qualifier]);
      if (qualifier == kNoToken ? isVisible(name) : name.ends_with(ending) || isOnlyOne)
        chosen = std::max(chosen.value_or(0), one->second);
    }
    return chosen && templates_.contains(*chosen) ? instanceOf(*chosen, token) : chosen;
  }

  void addMention(size_t constant, const ConstantMention& mention) {
    found_.constants[constant].mentions.push_back(found_.mentions.size());
    found_.mentions.push_back(mention);
  }

  // Each instance of a variable template is a constant of its own.
  size_t instanceOf(size_t pattern, size_t word) {
    NamespaceConstant instance = found_.constants[pattern];
    for (size_t at = word + 1; at < code_.afterWord(word); ++at)
      append(instance.name, code_.isWord(at) && code_.isWord(at - 1) ? " " : "", code_[at]);
    const auto [entry, isNew] = instances_.try_emplace(instance.name, found_.constants.size());
    const Meaning meaning = meaningOf({word, code_.afterWord(word)});
    instance.definition = meaning.hash;
    instance.dependsOnLayout = meaning.dependsOnLayout;
    // A name that the project has not declared is most likely a parameter of the template around
    // it.
    for (size_t at = word + 1; at < code_.afterWord(word); ++at) {
      if (code_.isIdentifier(at) && !meanings_.contains(code_[at])) instance.isNumber = false;
    }
    if (code_.afterWord(word) == word + 1) instance.isNumber = false;
    if (isNew) found_.constants.push_back(std::move(instance));
    return entry->second;
  }

  BracketedCode code_;
  std::unordered_map<std::string_view, std::vector<size_t>> carried_;  // By an alias or a class.
  std::string scope_;                    // Of the declaration that is being read.
  std::set<std::string_view> imported_;  // The last word of each `using` in the unit.
  std::set<std::string_view> classes_;
  std::set<size_t> templates_;  // Indices of constants.
  std::unordered_map<std::string, size_t> instances_;
  std::unordered_map<std::string_view, Meaning> meanings_;
  std::unordered_multimap<std::string_view, size_t> constantsByWord_;
  NamespaceConstants found_;
};

}  // namespace

NamespaceConstants findNamespaceConstants(Tokens code) { return ConstantFinder(code).find(); }

}  // namespace kflags
