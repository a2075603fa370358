// Proves a #define or #undef of a switch harmless, by trying each combination of values.
#include "change_proof.h"

#include "kflags/emit/definitions.h"
#include "kflags/resolve/trial.h"
#include "kflags/scan/live_parts.h"

namespace kflags {
namespace {

constexpr size_t kMostCombinations = 4096;

// All values that the switch can have. Empty if the switch does not list its values.
std::vector<Value> valuesOf(const Switch& spec) {
  return isBoolean(spec.type) ? std::vector<Value>{false, true} : spec.values;
}

class Prover {
 public:
  Prover(const Variant& sample, const SourceFile& file, size_t directive)
      : sample_(sample),
        manifest_(*sample.manifest),
        change_(file.directives[directive]),
        tests_(testsBefore(file, directive)) {}

  bool prove() {
    involve(manifest_.macroIndex.at(change_.words[0].text));
    for (const auto& [test, wanted] : tests_) {
      for (const SourceFile::Word& word : test->words) {
        if (const auto owner = manifest_.macroIndex.find(word.text);
            owner != manifest_.macroIndex.end())
          involve(owner->second);
      }
    }
    if (combinations() > kMostCombinations) return false;
    for (const Constraint& constraint : manifest_.constraints) consider(constraint);
    std::vector<size_t> free;
    for (const size_t index : involved_) {
      if (isFree(index)) free.push_back(index);
    }
    Trial trial(sample_.manifest, sample_.selection, sample_.environment, free);
    for (size_t number = 0, count = combinations(); number < count; ++number) {
      size_t rest = number;
      for (const size_t index : free) {
        const std::vector<Value> values = valuesOf(manifest_.switches[index]);
        trial.assign(index, values[rest % values.size()]);
        rest /= values.size();
      }
      if (mayChange(trial)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] bool isFree(size_t index) const {
    return !manifest_.switches[index].derived && !valuesOf(manifest_.switches[index]).empty();
  }

  // Adds the switch to `involved_`, with every switch that it reads directly or indirectly.
  void involve(size_t first) {
    for (std::vector<size_t> pending = {first}; !pending.empty();) {
      const size_t index = pending.back();
      pending.pop_back();
      if (involved_.insert(index).second) extend(pending, manifest_.switches[index].reads());
    }
  }

  [[nodiscard]] size_t combinations() const {
    size_t count = 1;
    for (const size_t index : involved_) {
      if (isFree(index))
        count = std::min(count * valuesOf(manifest_.switches[index]).size(), kMostCombinations + 1);
    }
    return count;
  }

  // Uses a constraint that reads an involved switch, unless its other switches would make too many
  // combinations. Leaving a constraint out is safe: the proof then also covers invalid variants.
  void consider(const Constraint& constraint) {
    std::vector<size_t> reads = constraint.require->reads;
    if (constraint.when) extend(reads, constraint.when->reads);
    if (std::ranges::none_of(reads, [&](size_t index) { return involved_.contains(index); }))
      return;
    const std::set<size_t> before = involved_;
    for (const size_t index : reads) involve(index);
    if (combinations() > kMostCombinations) {
      involved_ = before;
    } else {
      constraints_.push_back(&constraint);
    }
  }

  [[nodiscard]] bool readsOpen(const ExpressionPtr& expression) const {
    return expression && std::ranges::any_of(expression->reads,
                                             [&](size_t index) { return open_.contains(index); });
  }

  [[nodiscard]] MacroFact factOf(const Variant& variant, const std::string& name) const {
    const auto owner = manifest_.macroIndex.find(name);
    if (owner == manifest_.macroIndex.end() || !involved_.contains(owner->second)) return {};
    const Switch& spec = manifest_.switches[owner->second];
    const bool isOpen = open_.contains(owner->second);
    if (spec.sourceMayChange || spec.jitOnly || readsOpen(spec.when) ||
        (isOpen && (spec.type == Type::kFlag || spec.type == Type::kEnum)))
      return {};
    for (const Macro& macro : Definition(variant.settings[owner->second]).macros) {
      if (macro.name == name && macro.body) return {true, isOpen ? std::nullopt : macro.body};
    }
    return {false};
  }

  // Whether the directive may change its macro under the trial's current values.
  bool mayChange(Trial& trial) {
    const Variant& variant = trial.variant();
    for (const size_t index : manifest_.evaluationOrder) {
      if (!involved_.contains(index)) continue;
      const Switch& spec = manifest_.switches[index];
      if (readsOpen(spec.when) || (spec.derived ? readsOpen(spec.expression) : !isFree(index)))
        open_.insert(index);
      // With other values of an open switch, this combination may be valid.
      if (trial.varies(index) && !Problems().attempt([&] { trial.settle(index); }))
        return open_.contains(index);
    }
    for (const Constraint* constraint : constraints_) {
      if (readsOpen(constraint->when) || readsOpen(constraint->require)) continue;
      bool holds = false;
      Problems().attempt(
          [&] { holds = !variant.holds(constraint->when) || variant.holds(constraint->require); });
      if (!holds) return false;
    }
    const MacroFacts facts = [&](const std::string& name) { return factOf(variant, name); };
    for (const auto& [test, wanted] : tests_) {
      if (truthOf(*test, facts) == !wanted) return false;
    }
    const MacroFact before = facts(change_.words[0].text);
    if (change_.name == "undef") return before.isDefined != false;
    return change_.words.size() != 2 || before.value != change_.words[1].text;
  }

  const Variant& sample_;
  const Manifest& manifest_;
  const SourceFile::Directive& change_;
  // The conditionals that lead to `change_`, each with the result that it must have.
  std::vector<std::pair<const SourceFile::Directive*, bool>> tests_;
  std::set<size_t> involved_;
  std::set<size_t> open_;  // The involved switches whose values are not all tried.
  std::vector<const Constraint*> constraints_;
};

}  // namespace

bool changesNothing(const Variant& sample, const SourceFile& file, size_t directive) {
  bool isProven = false;
  Problems().attempt([&] { isProven = Prover(sample, file, directive).prove(); });
  return isProven;
}

}  // namespace kflags
