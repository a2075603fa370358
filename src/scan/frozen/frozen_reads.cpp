// Judges each initialiser: which of its tokens name a run-time switch, and take its value at once.
#include "kflags/scan/frozen_reads.h"

#include "frozen/static_variables.h"

namespace kflags {
namespace {

constexpr std::string_view kUnevaluated =
    "sizeof decltype alignof _Alignof __alignof__ __alignof typeof __typeof __typeof__ noexcept "
    "typeid requires _Generic __builtin_constant_p";

// Types and functions that keep no reference to an argument.
constexpr std::string_view kValueTakers =
    "bool char short int long unsigned signed float double auto size_t ssize_t ptrdiff_t int8_t "
    "int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t static_cast dim3 vector array "
    "string atomic to_string min max clamp abs fabs sqrt sqrtf pow powf exp expf log logf log2 sin "
    "cos ceil floor round if switch while";

// The same words for all spellings of an arithmetic type; nothing for any other type.
std::optional<std::vector<std::string_view>> builtInType(std::vector<std::string_view> words) {
  const auto isKeyword = [](std::string_view word) { return isOneOf(word, kArithmeticWords); };
  if (words.empty() || !std::ranges::all_of(words, isKeyword)) return std::nullopt;
  std::erase_if(words, [](std::string_view word) { return word == "int" || word == "signed"; });
  std::ranges::sort(words);
  return words;
}

class ReadFinder {
 public:
  ReadFinder(Tokens tokens, const RunTimeSwitches& switches) : code_(tokens), declarations_(code_) {
    for (const RunTimeSwitch& one : switches.all) {
      for (const std::string* name : {&one.macro, &one.kflagName, &one.constant, &one.member})
        switches_.emplace(*name, &one);
    }
  }

  std::vector<FrozenRead> run() {
    findAccessors();
    for (const StaticVariable& variable : declarations_.variables) {
      variable_ = &variable;
      search(variable.initialiser);
    }
    return std::move(reads_);
  }

 private:
  // A function that returns the value of a switch, or something computed from it.
  struct Accessor {
    const RunTimeSwitch* subject;
    bool hasParameters;
  };

  // Only for a name with one definition, as overloads cannot be told apart.
  void findAccessors() {
    std::unordered_map<std::string_view, int> definitions;
    for (const DefinedFunction& function : declarations_.functions)
      ++definitions[code_[function.result.name]];
    for (const auto& [result, isFree] : declarations_.functions) {
      if (!isFree || result.isReference || definitions[code_[result.name]] > 1) continue;
      const TokenRange body = result.initialiser;
      const size_t keyword = code_.find(body, "return");
      if (keyword == body.end) continue;
      StaticVariable returned = result;
      returned.initialiser = {keyword + 1, code_.find({keyword, body.end}, ";")};
      returned.isReference = code_.find({result.name, body.begin}, "&") < body.begin;
      variable_ = &returned;
      search(returned.initialiser);
      variable_ = nullptr;
      if (!reads_.empty())
        accessors_[code_[result.name]] = {reads_[0].subject, code_[result.name + 2] != ")"};
      reads_.clear();
    }
  }

  [[nodiscard]] const RunTimeSwitch* switchReturnedAt(size_t at) const {
    const auto found = code_[at + 1] == "(" ? accessors_.find(code_[at]) : accessors_.end();
    return found != accessors_.end() && !isMemberAccess(at) &&
                   found->second.hasParameters == (code_[at + 2] != ")")
               ? found->second.subject
               : nullptr;
  }

  [[nodiscard]] bool isMemberAccess(size_t word) const {
    const size_t start = code_.startOfName(word);
    return code_[start - 1] == "." || (code_[start - 1] == ">" && code_[start - 2] == "-");
  }

  void search(TokenRange range) {
    for (size_t at = range.begin; at < range.end;) {
      if (code_.isOneOf(at, kUnevaluated)) {
        at = afterUnevaluated(at);
      } else if (code_[at] == "[" && !code_.endsOperand(at - 1)) {
        at = searchLambda({at, range.end});
      } else if (code_.isOneOf(at, "struct class union")) {
        at = code_.after(code_.find({at, range.end}, "{ ;"));
      } else {
        if (const RunTimeSwitch* subject = switchReadAt(at))
          reads_.push_back({subject, std::string(code_[variable_->name]), at, variable_->name});
        ++at;
      }
    }
  }

  [[nodiscard]] size_t afterUnevaluated(size_t keyword) const {
    size_t at = keyword + 1;
    while (code_.isWord(at) || code_.isScopeOperator(at)) at += code_.isWord(at) ? 1 : 2;
    if (code_[at] == "(") at = code_.after(at);
    return code_[keyword] == "requires" && code_[at] == "{" ? code_.after(at) : at;
  }

  // A lambda's captures are read at once, but its body only if it is called on the spot.
  size_t searchLambda(TokenRange rest) {
    const size_t start = rest.begin;
    search(code_.inside(start));
    size_t body = code_.after(start);
    if (code_.isOneOf(body, "= [ . , ;")) return body;  // A designator or a structured binding.
    while (body < rest.end && code_.partner(body) >= body && !code_.isOneOf(body, "{ ;"))
      body = code_.after(body);
    if (code_[body] != "{") return code_.after(start);
    if (code_[widened({start, code_.after(body)}).end] == "(") search(code_.inside(body));
    return code_.after(body);
  }

  // With the parentheses around it that only group.
  [[nodiscard]] TokenRange widened(TokenRange range) const {
    while (code_[range.begin - 1] == "(" && code_[range.end] == ")" &&
           !code_.endsOperand(range.begin - 2) && !code_.isOneOf(range.begin - 2, "> >> }"))
      range = {range.begin - 1, range.end + 1};
    return range;
  }

  [[nodiscard]] const RunTimeSwitch* switchReadAt(size_t at) const {
    if (!code_.isWord(at)) return nullptr;
    const auto [first, last] = switches_.equal_range(code_[at]);
    if (first == last) return switchReturnedAt(at);
    for (auto found = first; found != last; ++found) {
      const RunTimeSwitch& one = *found->second;
      if (code_[at] == one.macro || (code_[at] == one.member && code_[at - 1] == ".") ||
          (code_[at] == one.kflagName && code_[at - 2] == "KFLAG") ||
          (code_[at] == one.constant && namesConstant(at, one.cxxNamespace) && takesValue(at, one)))
        return &one;
    }
    return nullptr;
  }

  [[nodiscard]] std::string spelling(TokenRange name) const {
    std::string text;
    for (size_t at = name.begin; at < name.end; ++at) text += code_[at];
    return text.starts_with("::") ? text.substr(2) : text;
  }

  [[nodiscard]] bool isNamespace(TokenRange name, const std::string& space) const {
    const std::string text = spelling(name);
    for (const auto& [alias, meaning] : declarations_.namespaceAliases) {
      if (alias == text) return spelling(meaning) == space;
    }
    return text == space || space.ends_with("::" + text);
  }

  [[nodiscard]] bool isQualifiedBy(size_t word, const std::string& space) const {
    return code_.isScopeOperator(word - 2) &&
           isNamespace({code_.startOfName(word), word - 2}, space);
  }

  [[nodiscard]] bool namesConstant(size_t at, const std::string& space) const {
    if (isMemberAccess(at) || code_[at + 1] == "=") return false;
    if (code_.startOfName(at) != at) return isQualifiedBy(at, space);
    const auto showsConstant = [&](const OpenedName& opened) {
      const size_t last = opened.name.end - 1;
      return opened.reach.begin <= at && at < opened.reach.end &&
             (opened.isNamespace ? isNamespace(opened.name, space)
                                 : code_[last] == code_[at] && isQualifiedBy(last, space));
    };
    return std::ranges::any_of(declarations_.opened, showsConstant) && !mayBeHidden(at);
  }

  // Whether something else of the constant's name may be in scope.
  [[nodiscard]] bool mayBeHidden(size_t use) const {
    if (declarations_.declared.contains(code_[use])) return true;
    for (size_t at = variable_->outermost; at <= use; ++at) {
      if (code_[at] != code_[use] || code_.startOfName(at) != at) continue;
      const bool mayFollowType = code_.isOneOf(at - 1, "* & && >") && !isInExpression(at);
      const bool mayBeListed = code_.isOneOf(at - 1, "[ { ,") && code_.isOneOf(at + 1, ", ] }") &&
                               at < variable_->initialiser.begin;
      if (code_.isName(at - 1) || code_.isOneOf(at + 1, "= {") || mayFollowType || mayBeListed)
        return true;
    }
    return false;
  }

  // Tells `n * name` from `Type* name`, where that is easy.
  [[nodiscard]] bool isInExpression(size_t name) const {
    if (!code_.isOneOf(name + 1, ", ) ; : [ (")) return true;
    size_t at = name - 1;
    while (code_.isName(at) || code_.isOneOf(at, "* & && < > >> :")) --at;
    if (code_[at] == "(" && code_[at - 1] == "]") return false;
    if (!code_.isOneOf(at, "( , ; { }")) return true;
    // Brackets after `=` hold arguments, unless they are a lambda's.
    const TokenRange value = variable_->initialiser;
    return code_[value.begin - 1] == "=" && name >= value.begin && code_.find(value, "[") > name;
  }

  // The constant is a reference to memory, so only some uses copy its value.
  [[nodiscard]] bool takesValue(size_t word, const RunTimeSwitch& subject) const {
    const TokenRange use = widened({code_.startOfName(word), word + 1});
    const size_t before = use.begin - 1;
    if (code_[before] == "&") return code_.endsOperand(before - 1) && code_[before - 1] != ")";
    if (code_[before] == ")") return code_.isOneOf(before - 1, kValueTakers);  // A cast.
    const bool isWhole =
        (code_.isOneOf(before, "( { , ? : return") ||
         (code_[before] == "=" && !code_.isOneOf(before - 1, "+ - * / % | & ^"))) &&
        code_.isOneOf(use.end, ") } , : ;");
    if (!isWhole) return true;
    size_t open = code_.enclosing(use.begin);
    while (code_[open] == "{" && code_.isOneOf(open - 1, "{ ,")) open = code_.enclosing(open);
    const size_t start = variable_->initialiser.begin;
    if (open <= start || open == code_.size())
      return holdsValue(open == start) || bindsTemporary(subject.cxxType);
    if (code_[before] == "return") return holdsValue(false);
    if (code_[before] == "=") return code_.isOneOf(before - 2, kValueTakers);
    return isValueTaker(open - 1) && !variable_->isReference;
  }

  // Whether the variable is a reference to another built-in type than the constant's.
  [[nodiscard]] bool bindsTemporary(std::string_view constantType) const {
    std::vector<std::string_view> words;
    for (size_t at = variable_->type.begin; at < variable_->type.end; ++at) {
      if (!code_.isOneOf(at, "static thread_local inline const & &&")) words.push_back(code_[at]);
    }
    const auto own = builtInType(words);
    const auto constants = builtInType(split(constantType, ' '));
    return variable_->isReference && own && constants && own != constants;
  }

  [[nodiscard]] bool copiesArguments(size_t name) const {
    const auto found = declarations_.copiesArguments.find(code_[name]);
    return code_.isOneOf(name, kValueTakers) ||
           (found != declarations_.copiesArguments.end() && found->second &&
            !code_.isScopeOperator(name + 1) && !isMemberAccess(name));
  }

  // For the last token of a name that may have template arguments.
  [[nodiscard]] bool isValueTaker(size_t last) const {
    if (!code_.isOneOf(last, "> >>")) return copiesArguments(last);
    for (size_t at = last; at > variable_->initialiser.begin && code_[at] != "&"; --at) {
      if (code_[at] == "<" && code_.afterAngles(at) == last + 1)
        return code_.isOneOf(at - 1, kValueTakers);
    }
    return false;
  }

  // Whether the variable copies what it is initialised with. Brackets may call a constructor.
  [[nodiscard]] bool holdsValue(bool isInBrackets) const {
    if (variable_->isReference) return false;
    bool isKnown = false;
    for (size_t at = variable_->type.begin; at < variable_->type.end; ++at) {
      if (copiesArguments(at)) {
        isKnown = true;
      } else if (declarations_.indirectTypes.contains(code_[at]) &&
                 !code_.isScopeOperator(at + 1)) {
        return false;
      }
      if (code_[at] == "<") break;
    }
    return isKnown || !isInBrackets;
  }

  BracketedCode code_;
  Declarations declarations_;
  std::unordered_multimap<std::string_view, const RunTimeSwitch*>
      switches_;  // By each of their names.
  std::unordered_map<std::string_view, Accessor> accessors_;
  const StaticVariable* variable_ = nullptr;
  std::vector<FrozenRead> reads_;
};

}  // namespace

std::vector<FrozenRead> findFrozenReads(Tokens code, const RunTimeSwitches& switches) {
  return ReadFinder(code, switches).run();
}

}  // namespace kflags
