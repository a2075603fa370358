// Expands the macros in an #if or an #include. Where a macro's meaning depends on the switches, an
// expander follows just one of them, and narrows its assumption. The cache's expander gives up at
// such a macro, and wherever two preprocessors might differ.
#pragma once

#include "walk/macro_histories.h"

namespace kflags {

using TermCases = Cases<const Term*>;

// What an expander has to ask.
class ExpansionScope {
 public:
  virtual ~ExpansionScope() = default;
  virtual Meanings meaningsOf(const Token& name) = 0;  // None of them is kUntouched.
  // For a test. `call` is an opaque macro, and any arguments.
  virtual TermCases valueOfOpaque(Tokens call) = 0;
  virtual TermCases valueOf(const Formula& truth) = 0;
  // Of tokens that are one operand, while the `open` macros are being expanded.
  virtual TermCases valueOf(Tokens operand, const std::vector<WordId>& open) = 0;
};

class MacroExpander {
 public:
  enum class Purpose { kTest, kHeaderName };

  MacroExpander(ExpansionScope& scope, Purpose purpose, Formula assumption,
                std::vector<WordId> open)
      : assumed(std::move(assumption)), scope_(scope), purpose_(purpose), open_(std::move(open)) {}

  // Nothing if kflags cannot follow the expansion. The tokens are valid while the expander lives.
  std::optional<std::vector<Token>> expand(Tokens tokens);

  // In a test, a word of the form `$N` stands for one of these.
  [[nodiscard]] const TermCases* valueCalled(std::string_view word) const;

  Formula assumed;  // The expansion holds where this does.

 private:
  // Tokens that are yet to be read, the next one last. A kEnd token closes the latest open macro.
  using Pending = std::vector<Token>;
  using Arguments = std::vector<std::vector<Token>>;

  std::vector<Token> expandAll(Tokens tokens);
  void expandWord(Token word, Pending& pending, std::vector<Token>& out);
  bool tryAsOperand(const Token& word, const Meanings& meanings, std::vector<Token>& out);
  bool isOperand(const MacroMeaning& meaning, int depth);
  const MacroMeaning& choose(const Meanings& meanings);
  Token readDefined(Pending& pending);
  Token take(Pending& pending);
  std::vector<Token> takeCall(Pending& pending);
  Arguments argumentsIn(Tokens call, const MacroParts& macro);
  std::vector<Token> substitute(const MacroParts& macro, const Arguments& arguments);
  Token tokenOf(std::string text);
  Token tokenOf(TermCases value);

  [[nodiscard]] bool yieldsValues() const { return purpose_ == Purpose::kTest && depth_ == 1; }

  ExpansionScope& scope_;
  Purpose purpose_;
  std::vector<WordId> open_;  // The macros that are being expanded.
  std::deque<std::string> texts_;
  std::vector<TermCases> values_;
  size_t depth_ = 0;  // 1, and more within the arguments of macros.
  size_t steps_ = 0;
  bool hasFailed_ = false;
};

}  // namespace kflags
