// Decides which switches get their values at run time, and refuses impossible bindings.
#include <utility>

#include "steps.h"

namespace kflags {
namespace {

class Binder {
 public:
  Binder(Variant& variant, const std::vector<bool>& assigned, const Environment& environment,
         Problems& problems)
      : variant_(variant),
        manifest_(*variant.manifest),
        assigned_(assigned),
        environment_(environment),
        problems_(problems),
        stated_(assigned.size()) {}

  void bind(std::vector<Setting> given) {
    for (const Bind& bind : manifest_.binds) stated_[bind.index] = &bind;
    for (const Config* config : variant_.layers) {
      for (const Bind& bind : config->binds) stated_[bind.index] = &bind;
    }
    for (const Bind& bind : variant_.bindOverrides) stated_[bind.index] = &bind;
    for (const size_t index : manifest_.evaluationOrder)
      problems_.attempt([&] { bindSwitch(index, given[index]); });

    refuseDeciders(manifest_.options);
    refuseDeciders(manifest_.rules);
    for (const Config* config : variant_.layers) refuseDeciders(config->options);
    for (const Target& target : manifest_.targets) {
      refuseDecider(target.when, "the target " + target.name);
      refuseDeciders(target.options);
      refuseDeciders(target.rules);
    }
  }

 private:
  static Diagnostic& noteBinding(Diagnostic& error, const Setting& setting) {
    return error.note(setting.boundWhere, setting.spec->name + " is bound at run time by this");
  }

  void bindSwitch(size_t index, Setting& given) {
    Setting& setting = variant_.settings[index];
    const Switch& spec = *setting.spec;
    const Bind* stated = stated_[index];
    const Setting* runTimeInput = variant_.runTimeOperand(spec.when);
    setting.isConditional = runTimeInput != nullptr;
    if (!setting.active && !setting.isConditional) return;
    const bool isStated = stated != nullptr && stated->binding == Binding::kRunTime;
    if (!isStated && runTimeInput == nullptr && variant_.runTimeOperand(spec.expression) == nullptr)
      return;

    setting.held = heldValue(given, assigned_[index], environment_);
    if (runTimeInput == nullptr && !setting.held)
      runTimeInput = variant_.runTimeOperand(spec.expression);
    if (!isStated && runTimeInput == nullptr) return;
    if (!isStated && stated != nullptr) {
      Diagnostic error(stated->where,
                       strf("{} cannot be bound at compile time, as it depends on {}", spec.name,
                            runTimeInput->spec->name));
      throw Error(noteBinding(error, *runTimeInput));
    }
    setting.binding = Binding::kRunTime;
    setting.boundWhere = isStated ? stated->where : runTimeInput->boundWhere;
    refuseMacros(setting, isStated ? nullptr : runTimeInput);
  }

  // Throws if the switch's macros cannot change at run time. A macro that is a number can read a
  // variable instead, but whether a macro is defined, and its spelling, are fixed by the compile.
  static void refuseMacros(const Setting& setting, const Setting* runTimeInput) {
    const Switch& spec = *setting.spec;
    if (spec.jitOnly || spec.macros().empty()) return;
    std::string cause;
    std::string help = R"(give it "jit_only": true, if only kernels compiled at run time read it)";
    if (spec.type == Type::kFlag) {
      cause = "a flag is tested with #ifdef";
      help = R"(make it a "bool", or )" + help;
    } else if (spec.type == Type::kString || spec.type == Type::kToken) {
      cause = strf("a {} is pasted into the source", typeName(spec.type));
    } else if (spec.style != EnumStyle::kIndex) {
      cause = "its macros are no number";
      help = R"(set its "emit" to "index", or )" + help;
    } else if (setting.isConditional) {
      cause = "whether its macro is defined would change at run time";
    } else if (spec.early) {
      cause = "toolchain headers read it";
    } else {
      return;
    }
    const std::string through =
        runTimeInput != nullptr ? ", through " + runTimeInput->spec->name : "";
    Diagnostic error(setting.boundWhere,
                     strf("{} cannot be bound at run time{}: {}", spec.name, through, cause), help);
    throw Error(error.note(spec.where, spec.name + " is here"));
  }

  // Options, rules and targets are fixed by the build, so they cannot read a run-time switch.
  void refuseDecider(const ExpressionPtr& expression, const std::string& what) {
    const Setting* operand = variant_.runTimeOperand(expression);
    if (operand == nullptr) return;
    Diagnostic error(expression->where, strf("{} cannot be bound at run time, as it decides {}",
                                             operand->spec->name, what));
    problems_.add(noteBinding(error, *operand));
  }

  void refuseDeciders(const OptionEdits& edits) {
    for (const OptionEdit& edit : edits)
      refuseDecider(edit.expression, strf("the option {}", specOf(edit.option).key));
  }

  void refuseDeciders(const std::vector<Rule>& rules) {
    for (const Rule& rule : rules) {
      refuseDecider(rule.when, "a rule");
      refuseDeciders(rule.options);
    }
  }

  Variant& variant_;
  const Manifest& manifest_;
  const std::vector<bool>& assigned_;
  const Environment& environment_;
  Problems& problems_;
  std::vector<const Bind*> stated_;  // For each switch, the binding that was stated last, or null.
};

}  // namespace

void bindSwitches(Variant& variant, const Environment& environment, Problems& problems) {
  const auto hasBinds = [](const Config* config) { return !config->binds.empty(); };
  if (variant.manifest->binds.empty() && variant.bindOverrides.empty() &&
      std::ranges::none_of(variant.layers, hasBinds)) {
    return;
  }
  // Settling discards the value set for an inactive switch, so assign the values again to a copy.
  std::vector<Setting> given = std::exchange(variant.settings, {});
  const std::vector<bool> assigned = assignSwitches(variant);
  given.swap(variant.settings);
  Binder(variant, assigned, environment, problems).bind(std::move(given));
}

}  // namespace kflags
