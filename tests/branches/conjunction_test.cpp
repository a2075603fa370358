// Both forms of a conjunction, against the one diagram of all its formulas.
#include "kflags/branches/conjunction.h"

#include <random>

#include "harness.h"

namespace kflags {

TEST_CASE("a conjunction answers as its whole diagram does, merged or linked", "[quick]") {
  constexpr int kVariables = 14;
  FormulaSolver solver;
  solver.addVariables(kVariables);
  std::mt19937 random(1);
  const auto literal = [&] {
    const auto variable = static_cast<Variable>(random() % kVariables);
    return Formula::of(variable, random() % 2 == 0);
  };
  for (int round = 0; round < 40; ++round) {
    Conjunction rules(round % 2 == 0 ? Conjunction::Form::kMerged : Conjunction::Form::kLinked);
    Formula whole = always();
    while (!whole.isFalse()) {
      CHECK(whole.holdsAt(rules.cheapestPoint({})));
      const Formula question = (literal() & literal()) & (literal() | literal());
      CHECK(rules.allows(question) == !(whole & question).isFalse());
      Conjunction narrower = rules;
      if (narrower.tryToMeet(question)) {
        CHECK((whole & question).holdsAt(narrower.cheapestPoint({})));
      } else {
        CHECK((whole & question).isFalse());
      }
      const Formula rule = literal() | literal() | literal();
      rules.require(rule);
      whole &= rule;
      REQUIRE(rules.isFalse() == whole.isFalse());
    }
  }
}

}  // namespace kflags
