// Gives each run-time switch its value and tests the constraints, as the command line does.
#pragma once

#include <cfenv>
#include <stdexcept>

#include "kflags/portable/evaluator.h"
#include "kflags/portable/literals.h"
#include "kflags/portable/runtime/model.h"
#include "kflags/portable/value_reader.h"

namespace kflags::runtime {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A program may round in another way, flush small numbers to zero, or trap.
class UsualArithmetic {
 public:
  UsualArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~UsualArithmetic() { std::fesetenv(&saved_); }
  UsualArithmetic(const UsualArithmetic&) = delete;
  UsualArithmetic& operator=(const UsualArithmetic&) = delete;

 private:
  std::fenv_t saved_{};
};

inline std::string shown(const SwitchShape& spec, const State& state) {
  if (!state.isActive) return "inactive";
  const std::string text = valueText(spec.type, state.value);
  return spec.type == Type::kString ? stringLiteral(text) : text;
}

inline std::string checksumOfValue(const SwitchShape& spec, const State& state) {
  return checksumOf(shown(spec, state), 8);
}

// `read` gives a value, or throws a Refusal.
template <typename Read>
Value allowedValue(const SwitchShape& spec, const Read& read) {
  Value value;
  try {
    value = read();
  } catch (const Refusal& refusal) {
    throw Error(refusal.help.empty() ? refusal.message : refusal.message + "; " + refusal.help);
  }
  std::string cause = spec.whyOutOfRange(value);
  if (cause.empty() && spec.lists(value)) return value;
  if (cause.empty()) {
    Strings listed;
    for (const Value& one : spec.values) listed.push_back(shown(spec, {true, one}));
    cause = "its values are " + join(listed, ", ");
  }
  throw Error(joined(spec.name, " cannot be ", shown(spec, {true, value}), ": ", cause));
}

inline Value allowedText(const SwitchShape& spec, std::string_view text) {
  return allowedValue(spec, [&] { return ValueReader(spec.type, text, spec.name).read(); });
}

// What the program has said of a switch.
struct Wish {
  std::optional<Value> value;
  bool isFirm = false;  // It is then an error if the switch is inactive.
};

class Resolver {
 public:
  // There is a wish for each switch.
  static std::vector<State> resolve(const Model& model, const std::vector<Wish>& wishes) {
    Resolver resolver(model);
    for (const RunTimeSwitch& one : model.runTime) resolver.settle(one, wishes[one.index]);
    for (const Requirement& one : model.requirements) {
      if (!resolver.holds(one.when) || resolver.holds(one.require)) continue;
      throw Error(joined(
          "a constraint does not hold: ", one.message.empty() ? one.require.text : one.message,
          resolver.operandsOf(one.require)));
    }
    return std::move(resolver.states_);
  }

  // For the evaluator.
  [[nodiscard]] Value read(const Tree& name) const {
    if (isActive(name) || isBoolean(model_.switches[name.index].type))
      return states_[name.index].value;
    throw Error(name.word + " is inactive, so it has no value");
  }
  [[nodiscard]] bool isActive(const Tree& name) const { return states_[name.index].isActive; }
  static Error failure(const Tree& /*node*/, const std::string& message) { return Error(message); }

 private:
  explicit Resolver(const Model& model) : model_(model) {
    for (const KnownSwitch& spec : model.switches) states_.push_back(spec.state);
  }

  [[nodiscard]] std::string operandsOf(const Formula& formula) const {
    Strings parts;
    for (const size_t index : formula.reads) {
      const KnownSwitch& spec = model_.switches[index];
      parts.push_back(spec.name + " is " + shown(spec, states_[index]));
    }
    return parts.empty() ? "" : joined(" (", join(parts, ", "), ')');
  }

  [[nodiscard]] Value compute(const Formula& formula) const {
    try {
      return Evaluator<Tree, Resolver>(*this).valueOf(formula.root);
    } catch (const Error& error) {
      throw Error(joined(error.what(), ", in ", formula.text, operandsOf(formula)));
    }
  }

  [[nodiscard]] bool holds(const Formula& condition) const {
    return condition.text.empty() || compute(condition).truth();
  }

  void settle(const RunTimeSwitch& one, const Wish& wish) {
    const KnownSwitch& spec = model_.switches[one.index];
    State& state = states_[one.index];
    if (!holds(one.when)) {
      if (wish.isFirm) {
        throw Error(joined(spec.name, " is inactive, so it cannot be set; it is active when ",
                           one.when.text));
      }
      state = {false, false};
    } else if (wish.value || one.held) {
      state = {true, wish.value ? *wish.value : one.held.value_or(false)};
    } else if (one.formula.text.empty()) {
      throw Error(spec.name + " has no value");
    } else {
      const auto result = [&] {
        return ValueReader::convert(spec.type, compute(one.formula), spec.name);
      };
      state = {true, allowedValue(spec, result)};
    }
  }

  const Model& model_;
  std::vector<State> states_;
};

}  // namespace kflags::runtime
