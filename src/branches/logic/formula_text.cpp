#include "logic/formula_text.h"

#include <utility>

namespace kflags {
namespace {

// A conjunction: for each question, the answers that it allows. An empty list allows all.
using Clause = std::vector<std::vector<bool>>;

class FormulaWriter {
 public:
  FormulaWriter(const std::vector<const Question*>& questions, Question::Wording wording)
      : questions_(questions), wording_(wording) {}

  // What all ways to satisfy the formula share comes first. The rest is the shorter of two forms:
  // the ways in which it holds, or the ways in which it must not fail.
  std::optional<std::string> write(const Formula& holds, Formula fails) {
    const std::optional<std::vector<Clause>> ways = cover(holds, fails);
    Clause shared = ways ? sharedPartOf(*ways) : necessaryPartOf(holds, fails);
    fails &= formulaOf(shared);
    Strings parts = spell(shared, true);
    if (!fails.isFalse()) {
      const std::optional<std::vector<Clause>> failures = cover(fails, holds);
      if (!ways && !failures) return std::nullopt;
      if (ways && (!failures || lengthOf(*ways, shared) <= lengthOf(*failures, Clause()))) {
        parts.push_back(anyOf(*ways, shared));
      } else {
        for (const Clause& failure : *failures) parts.push_back(either(spell(failure, false)));
      }
    }
    if (isUnspeakable_) return std::nullopt;
    const bool isEnclosed = parts.size() == 1 && parts[0] == lastEnclosed_;
    return isEnclosed ? parts[0].substr(1, parts[0].size() - 2) : join(parts, " && ");
  }

 private:
  [[nodiscard]] Formula formulaOf(const Clause& clause, size_t skipped = SIZE_MAX) const {
    Formula all = always();
    for (size_t i = 0; i < clause.size(); ++i) {
      if (i == skipped || clause[i].empty()) continue;
      Formula any;
      for (size_t answer = 0; answer < clause[i].size(); ++answer) {
        if (clause[i][answer]) any |= questions_[i]->answers[answer];
      }
      all &= any;
    }
    return all;
  }

  // The widest clause around one point of `wanted` that keeps clear of `avoided`.
  [[nodiscard]] std::optional<Clause> clauseAround(const Formula& wanted,
                                                   const Formula& avoided) const {
    Point point;
    wanted.satisfyCheaply({}, point);
    Clause clause(questions_.size());
    for (size_t i = 0; i < clause.size(); ++i) {
      for (const Formula& answer : questions_[i]->answers)
        clause[i].push_back(answer.holdsAt(point));
    }
    if (formulaOf(clause).meets(avoided)) return std::nullopt;
    for (size_t i = 0; i < clause.size(); ++i) {
      if (!formulaOf(clause, i).meets(avoided)) clause[i].clear();
    }
    for (size_t i = 0; i < clause.size(); ++i) {
      if (clause[i].empty()) continue;
      const Formula harmful = formulaOf(clause, i) & avoided;
      for (size_t answer = 0; answer < clause[i].size(); ++answer)
        clause[i][answer] = !questions_[i]->answers[answer].meets(harmful);
    }
    return clause;
  }

  // Clauses that together hold wherever `wanted` does, and nowhere in `avoided`.
  [[nodiscard]] std::optional<std::vector<Clause>> cover(const Formula& wanted,
                                                         const Formula& avoided) const {
    constexpr size_t kMostClauses = 10;
    std::vector<Clause> clauses;
    for (Formula rest = wanted; !rest.isFalse(); rest = rest.without(formulaOf(clauses.back()))) {
      std::optional<Clause> next = clauseAround(rest, avoided);
      if (!next || clauses.size() == kMostClauses) return std::nullopt;
      clauses.push_back(std::move(*next));
    }
    for (size_t i = clauses.size(); i-- > 0;) {
      Formula rest = wanted;
      for (size_t other = 0; other < clauses.size(); ++other) {
        if (other != i) rest = rest.without(formulaOf(clauses[other]));
      }
      if (rest.isFalse()) clauses.erase(clauses.begin() + static_cast<ptrdiff_t>(i));
    }
    // Those that ask the last questions come first.
    std::ranges::sort(clauses, std::greater(),
                      [](const Clause& clause) { return Clause(clause.rbegin(), clause.rend()); });
    return clauses;
  }

  static Clause sharedPartOf(const std::vector<Clause>& clauses) {
    Clause shared = clauses[0];
    for (const Clause& clause : clauses) {
      for (size_t i = 0; i < shared.size(); ++i) {
        if (shared[i] != clause[i]) shared[i].clear();
      }
    }
    return shared;
  }

  // The answers that the formula cannot do without, where they rule out some of `fails`.
  [[nodiscard]] Clause necessaryPartOf(const Formula& holds, Formula fails) const {
    Clause clause(questions_.size());
    for (size_t i = clause.size(); i-- > 0;) {
      for (const Formula& answer : questions_[i]->answers) clause[i].push_back(answer.meets(holds));
      const Formula before = std::exchange(fails, fails & formulaOf(clause));
      if (fails == before) clause[i].clear();
    }
    return clause;
  }

  static size_t lengthOf(const std::vector<Clause>& clauses, const Clause& shared) {
    size_t length = 0;
    for (const Clause& clause : clauses) {
      for (size_t i = 0; i < clause.size(); ++i)
        length += !clause[i].empty() && (shared.empty() || shared[i].empty()) ? 1 : 0;
    }
    return length;
  }

  // A test for each question of the clause, or else the opposite of each test.
  Strings spell(const Clause& clause, bool asItIs) {
    Strings tests;
    for (size_t i = clause.size(); i-- > 0;) {
      if (clause[i].empty()) continue;
      std::vector<bool> chosen = clause[i];
      if (!asItIs) chosen.flip();
      const std::string test = questions_[i]->spell(chosen, wording_);
      addOnce(tests, test);  // Two unknown tests may read alike.
      isUnspeakable_ = isUnspeakable_ || test.empty();
    }
    return tests;
  }

  std::string either(const Strings& tests) {
    return tests.size() == 1 ? tests[0] : lastEnclosed_ = "(" + join(tests, " || ") + ")";
  }

  std::string anyOf(const std::vector<Clause>& clauses, const Clause& shared) {
    Strings ways;
    for (Clause clause : clauses) {
      for (size_t i = 0; i < clause.size(); ++i) {
        if (!shared[i].empty()) clause[i].clear();
      }
      const Strings tests = spell(clause, true);
      addOnce(ways, tests.size() == 1 ? tests[0] : "(" + join(tests, " && ") + ")");
    }
    return either(ways);
  }

  const std::vector<const Question*>& questions_;
  Question::Wording wording_;
  bool isUnspeakable_ = false;
  std::string lastEnclosed_;  // The last text that got parentheses only for the sake of `&&`.
};

}  // namespace

std::optional<std::string> formulaText(const Formula& formula, const Formula& care,
                                       const std::vector<const Question*>& questions,
                                       Question::Wording wording) {
  constexpr size_t kMostQuestions = 80;
  const Formula holds = formula & care;
  const Formula fails = care.without(formula);
  if (holds.isFalse() || fails.isFalse()) return holds.isFalse() ? "false" : "true";
  if (questions.size() > kMostQuestions) return std::nullopt;
  return FormulaWriter(questions, wording).write(holds, fails);
}

}  // namespace kflags
