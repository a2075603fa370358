// What the solver's variables stand for, and formulas in the words of a manifest's expressions.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "kflags/branches/formula.h"

namespace kflags {

// A question with a few answers, such as the value of one switch.
struct Question {
  enum class Kind {
    kOfSwitches,
    kUnknown,  // A test of something that is no switch, and that kflags cannot work out.
  };
  enum class Wording { kForPeople, kForManifest };

  Kind kind;
  std::vector<Formula> answers;  // They exclude each other, and one always holds.
  // An expression that holds for just the chosen answers, and that `&&` may join to others. Empty
  // if there is none. For a manifest, it never reads an inactive switch.
  std::function<std::string(const std::vector<bool>& chosen, Wording wording)> spell;
  std::string subject;  // The switch or macro that it is about.
};

class Vocabulary {
 public:
  explicit Vocabulary(FormulaSolver& solver) : solver_(solver) {}

  // A formula that depends on one of these variables is put in terms of the question.
  void add(Question question, const Variables& variables);

  // A variable for a test whose result is not known. Equal keys give the same variable.
  Formula unknown(const std::string& key, const std::string& test, const std::string& subject);

  // Where a formula holds whatever the unknown tests give, and where it may hold.
  Formula surely(const Formula& formula) { return split(formula).surely; }
  Formula possibly(const Formula& formula) { return split(formula).possibly; }

  [[nodiscard]] Strings unknownSubjectsOf(const Formula& formula) const;
  [[nodiscard]] bool readsSwitch(const Formula& formula) const;

  // "MHD && SOLVER != 'ROE'". A very long formula is only named by what it depends on.
  [[nodiscard]] std::string describe(const Formula& formula) const;

  // An expression for a manifest that equals the formula wherever `care` holds. Nothing if there is
  // no short one.
  [[nodiscard]] std::optional<std::string> expressionFor(const Formula& formula,
                                                         const Formula& care) const;

 private:
  struct Split {
    Formula whole;  // Keeps the id in use.
    Formula surely;
    Formula possibly;
  };

  const Split& split(const Formula& formula);
  [[nodiscard]] std::vector<const Question*> questionsOf(const Formula& formula) const;

  FormulaSolver& solver_;
  std::vector<Question> questions_;
  std::unordered_map<Variable, size_t> questionOf_;
  std::unordered_map<std::string, Formula> unknowns_;
  std::unordered_map<int, Split> splits_;
};

}  // namespace kflags
