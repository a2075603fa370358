#include "kflags/branches/vocabulary.h"

#include "kflags/support/listing.h"
#include "logic/formula_text.h"

namespace kflags {

void Vocabulary::add(Question question, const Variables& variables) {
  for (const Variable variable : variables) questionOf_[variable] = questions_.size();
  questions_.push_back(std::move(question));
}

Formula Vocabulary::unknown(const std::string& key, const std::string& test,
                            const std::string& subject) {
  const auto [entry, isNew] = unknowns_.try_emplace(key);
  if (!isNew) return entry->second;
  const Variable variable = solver_.addVariables(1);
  entry->second = Formula::of(variable);
  const auto spell = [test](const std::vector<bool>& chosen, Question::Wording wording) {
    if (wording == Question::Wording::kForManifest) return std::string();
    const std::string whole = has(test, " ") ? "(" + test + ")" : test;
    return chosen[1] ? whole : "!" + whole;
  };
  add({Question::Kind::kUnknown, {!entry->second, entry->second}, spell, subject}, {variable});
  return entry->second;
}

const Vocabulary::Split& Vocabulary::split(const Formula& formula) {
  if (const auto known = splits_.find(formula.id()); known != splits_.end()) return known->second;
  Variables unknown = formula.variables();
  std::erase_if(unknown, [&](Variable variable) {
    const auto question = questionOf_.find(variable);
    return question == questionOf_.end() ||
           questions_[question->second].kind != Question::Kind::kUnknown;
  });
  return splits_[formula.id()] =
             unknown.empty() ? Split{formula, formula, formula}
                             : Split{formula, formula.forAll(unknown), formula.forSome(unknown)};
}

// The last comes first.
std::vector<const Question*> Vocabulary::questionsOf(const Formula& formula) const {
  std::vector<const Question*> found;
  for (const Variable variable : formula.variables()) {
    if (const auto question = questionOf_.find(variable); question != questionOf_.end())
      found.push_back(&questions_[question->second]);
  }
  sortUnique(found);
  std::ranges::reverse(found);
  return found;
}

Strings Vocabulary::unknownSubjectsOf(const Formula& formula) const {
  Strings subjects;
  for (const Question* question : questionsOf(formula)) {
    if (question->kind == Question::Kind::kUnknown) subjects.push_back(question->subject);
  }
  sortUnique(subjects);
  return subjects;
}

bool Vocabulary::readsSwitch(const Formula& formula) const {
  return std::ranges::any_of(questionsOf(formula), [](const Question* question) {
    return question->kind != Question::Kind::kUnknown;
  });
}

std::string Vocabulary::describe(const Formula& formula) const {
  const std::vector<const Question*> questions = questionsOf(formula);
  if (auto text = formulaText(formula, always(), questions, Question::Wording::kForPeople))
    return std::move(*text);
  Strings subjects;
  for (const Question* question : questions) subjects.push_back(question->subject);
  sortUnique(subjects);
  return "a long condition on " + someOf(subjects);
}

std::optional<std::string> Vocabulary::expressionFor(const Formula& formula,
                                                     const Formula& care) const {
  return formulaText(formula, care, questionsOf(formula), Question::Wording::kForManifest);
}

}  // namespace kflags
