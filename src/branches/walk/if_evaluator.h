// Works out an #if, or the name in an #include, for all values of the switches at once.
#pragma once

#include "kflags/scan/condition.h"
#include "space/comparisons.h"
#include "walk/directive_file.h"
#include "walk/macro_expander.h"

namespace kflags {

// What a directive can see.
class DirectiveScope {
 public:
  virtual ~DirectiveScope() = default;
  virtual Meanings meaningsOf(const Token& name) = 0;  // None of them is kUntouched.
  // `name` has its delimiters. `query` is __has_include or __has_include_next.
  virtual Formula hasHeader(std::string_view query, const std::string& name) = 0;
  [[nodiscard]] virtual std::string place() const = 0;  // Tells one directive from all others.
};

class IfEvaluator : ExpansionScope {
 public:
  IfEvaluator(DirectiveScope& scope, Comparisons& comparisons)
      : scope_(scope), comparisons_(comparisons), terms_(comparisons.terms) {}

  Formula truthOf(const DirectiveStep& test);

  // Each name has its delimiters, and is empty where it is not known.
  Cases<std::string> headerNamesIn(Tokens operands);

 private:
  Meanings meaningsOf(const Token& name) override { return scope_.meaningsOf(name); }
  TermCases valueOfOpaque(Tokens call) override;
  TermCases valueOf(const Formula& truth) override;
  TermCases valueOf(Tokens operand, const std::vector<WordId>& open) override;

  TermCases evaluate(const Condition& node, const MacroExpander& expander);
  TermCases evaluateOperator(const Condition& node, const MacroExpander& expander);
  TermCases combine(const std::string& operation, const TermCases& left, const TermCases& right);
  TermCases wordValue(const std::string& word);
  Formula truthOf(const TermCases& value);
  TermCases unknown(const std::string& text);

  DirectiveScope& scope_;
  Comparisons& comparisons_;
  Terms& terms_;
};

}  // namespace kflags
