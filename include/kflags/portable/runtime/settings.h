// The functions of a generated Settings. `Variant` has the model, and lists the members.
#pragma once

#include "kflags/portable/runtime/values.h"

namespace kflags::runtime {

template <typename Variant, typename Settings, typename Values>
class SettingsOf {
 public:
  // As -D takes it. A compile-time switch accepts only the value that it has.
  Settings& set(std::string_view name, std::string_view text) {
    const std::vector<KnownSwitch>& switches = Variant::model().switches;
    const auto isIt = [&](const KnownSwitch& spec) { return spec.name == name; };
    const auto found = std::find_if(switches.begin(), switches.end(), isIt);
    if (found == switches.end()) throw Error(joined("unknown switch '", name, "'"));
    if (found->derived) throw Error(found->name + " is derived, so it cannot be set");
    assign(*found, text, true);
    return self();
  }

  // NAME=VALUE, or the name of a flag or bool alone.
  Settings& set(std::string_view assignment) {
    const size_t equals = assignment.find('=');
    if (equals != std::string_view::npos)
      return set(assignment.substr(0, equals), assignment.substr(equals + 1));
    for (const KnownSwitch& spec : Variant::model().switches) {
      if (spec.name == assignment && !isBoolean(spec.type))
        throw Error(joined(spec.name, " has type ", typeName(spec.type), ", so it needs a value"));
    }
    return set(assignment, "true");
  }

  // Takes each KFLAGS_VALUE_<NAME>. Like a configuration's value, it is ignored where the switch is
  // inactive.
  Settings& readEnvironment() {
    for (const KnownSwitch& spec : Variant::model().switches) {
      const std::string variable = "KFLAGS_VALUE_" + withWordChars(spec.name);
      const char* const text = spec.derived ? nullptr : std::getenv(variable.c_str());
      const bool mayBeEmpty = spec.type == Type::kString || spec.type == Type::kToken;
      if (text == nullptr || (!spec.isRunTime && !spec.state.isActive)) continue;
      try {
        if (*text != '\0' || (mayBeEmpty && spec.lists(std::string()))) assign(spec, text, false);
      } catch (const Error& error) {
        throw Error(joined(error.what(), " (from ", variable, ')'));
      }
    }
    return self();
  }

  // Checks the ranges, computes what is derived, and tests the constraints.
  [[nodiscard]] Values resolve() const {
    const UsualArithmetic usual;
    const Model& model = Variant::model();
    std::vector<Wish> wishes(model.switches.size());
    Variant::eachSetting(static_cast<const Settings&>(*this),
                         [&](size_t index, const auto& member) {
                           wishes[index] = wishOf(model.switches[index], member);
                         });
    return Values::from(Resolver::resolve(model, wishes));
  }

 protected:
  void start() {
    const UsualArithmetic usual;
    Variant::eachSetting(self(), [](size_t index, auto& member) {
      const KnownSwitch& spec = Variant::model().switches[index];
      store(spec, spec.state, member);
    });
  }

 private:
  Settings& self() { return static_cast<Settings&>(*this); }

  void assign(const KnownSwitch& spec, std::string_view text, bool isFirm) {
    const UsualArithmetic usual;
    const State wanted{true, allowedText(spec, text)};
    const bool isKnown = spec.valueChecksum.empty();
    if (!spec.isRunTime && (isKnown ? shown(spec, wanted) != shown(spec, spec.state)
                                    : checksumOfValue(spec, wanted) != spec.valueChecksum)) {
      throw Error(joined(spec.name, " was compiled as ",
                         isKnown ? shown(spec, spec.state) : "another value", ", so it cannot be ",
                         shown(spec, wanted), "; build with --bind ", spec.name, "=runtime"));
    }
    Variant::eachSetting(self(), [&](size_t index, auto& member) {
      if (&Variant::model().switches[index] != &spec) return;
      store(spec, wanted, member);
      markSet(member, isFirm);
    });
  }
};

}  // namespace kflags::runtime
