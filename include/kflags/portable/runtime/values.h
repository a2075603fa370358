// The functions of a generated Values: what it gives to run-time compilers.
#pragma once

#include "kflags/portable/common_part.h"
#include "kflags/portable/runtime/members.h"
#include "kflags/portable/runtime/receipt.h"

namespace kflags::runtime {

// `states` may be from the model without secrets, and so counts only for run-time switches.
inline const State& stateOf(const Model& model, const std::vector<State>& states, size_t index) {
  return model.switches[index].isRunTime ? states[index] : model.switches[index].state;
}

inline std::string valueLines(const Model& model, const std::vector<State>& states) {
  const UsualArithmetic usual;
  std::string lines;
  for (size_t i = 0; i < states.size(); ++i) {
    const KnownSwitch& spec = model.switches[i];
    const State& state = stateOf(model, states, i);
    if (spec.valueChecksum.empty() && (state.isActive || isBoolean(spec.type)))
      append(lines, spec.name, '=', shown(spec, {true, state.value}), '\n');
  }
  return lines;
}

struct SpeltValues : SpeltSwitches {
  SpeltValues(const Model& model, const std::vector<State>& states) {
    const UsualArithmetic usual;
    for (size_t i = 0; i < states.size(); ++i) {
      const State& state = stateOf(model, states, i);
      owned.emplace_back(model.switches[i], state.isActive, state.value);
    }
    adopt(model, owned);
  }
  SpeltValues(const SpeltValues&) = delete;
  SpeltValues& operator=(const SpeltValues&) = delete;

  std::vector<Spelling> owned;
};

template <typename Variant, typename Values>
class ValuesOf {
 public:
  // For nvrtcCompileProgram and hiprtcCompileProgram.
  [[nodiscard]] std::vector<std::string> nvrtcOptions() const {
    return withSwitches(Variant::wholeModel().nvrtc);
  }
  [[nodiscard]] std::vector<std::string> hiprtcOptions() const {
    return withSwitches(Variant::wholeModel().hiprtc);
  }

  // For clBuildProgram. `own` stands for the variant's options: an opencl target has such.
  [[nodiscard]] std::string openclOptions() const {
    return openclOptions(join(optionsOf(Variant::wholeModel().opencl), " "));
  }
  [[nodiscard]] std::string openclOptions(std::string_view own) const {
    for (const KnownSwitch& spec : Variant::wholeModel().switches) {
      if (!spec.openclKeyword.empty()) throw Error(Variant::wholeModel().opencl.fault);
    }
    const std::string switches =
        join(openclDefines(macrosFor(SpeltSwitches::Reader::kOpencl)), " ");
    return joined(own, own.empty() || switches.empty() ? "" : " ", switches);
  }

  // Source to put before a kernel. It refuses a -D that differs from these values.
  [[nodiscard]] std::string nvrtcPreamble() const {
    const Model& model = Variant::wholeModel();
    return preambleOf(model.preambleStart, commonPart(SpeltValues(model, take())));
  }
  [[nodiscard]] std::string openclPreamble() const { return nvrtcPreamble(); }

  // Sixteen hexadecimal digits that cover the options and the preambles.
  [[nodiscard]] std::string key() const {
    const Model& model = Variant::wholeModel();
    return checksumOf(
        joined(join(model.nvrtc.options, "\n"), '\0', join(model.hiprtc.options, "\n"), '\0',
               join(model.opencl.options, "\n"), '\0', nvrtcPreamble()),
        16);
  }

  // A line NAME=value for each switch that has a value, for logs.
  [[nodiscard]] std::string text() const { return valueLines(Variant::wholeModel(), states_); }

 private:
  template <typename, typename, typename>
  friend class SettingsOf;
  template <typename>
  friend class Applier;

  static Values from(std::vector<State> states) {
    Values values;
    Variant::eachValue(values, [&](size_t index, auto& member) {
      store(Variant::model().switches[index], states[index], member);
    });
    static_cast<ValuesOf&>(values).states_ = std::move(states);
    return values;
  }

  // The states, unless a member no longer shows them: such a change has passed no check.
  [[nodiscard]] const std::vector<State>& checked() const {
    const UsualArithmetic usual;
    if (states_.size() != Variant::model().switches.size())
      throw Error("these Values did not come from Settings::resolve()");
    Variant::eachValue(static_cast<const Values&>(*this), [&](size_t index, const auto& member) {
      const KnownSwitch& spec = Variant::model().switches[index];
      if (textOf(spec, member) != valueText(spec.type, states_[index].value))
        throw Error(spec.name + " was changed in Values; set it in Settings, and resolve again");
    });
    return states_;
  }

  void confirm() const {
    const char* const path = std::getenv(kReceiptVariable);
    if (path == nullptr) return;
    const UsualArithmetic usual;
    const Model& model = Variant::model();
    std::string line = model.name;
    for (const RunTimeSwitch& one : model.runTime) {
      const KnownSwitch& spec = model.switches[one.index];
      line +=
          receiptWord(spec.name, spec.type, states_[one.index].isActive, states_[one.index].value);
    }
    writeReceipt(path, line);
  }

  [[nodiscard]] const std::vector<State>& take() const {
    const std::vector<State>& states = checked();
    confirm();
    return states;
  }

  static Strings optionsOf(const JitCompiler& compiler) {
    if (!compiler.fault.empty()) throw Error(compiler.fault);
    return compiler.options;
  }

  [[nodiscard]] Strings withSwitches(const JitCompiler& compiler) const {
    Strings options = optionsOf(compiler);
    for (const MacroDefinition& macro : macrosFor(SpeltSwitches::Reader::kNvrtc))
      options.push_back(joined("-D", macro.name, '=', macro.body));
    return options;
  }

  [[nodiscard]] std::vector<MacroDefinition> macrosFor(SpeltSwitches::Reader reader) const {
    return SpeltValues(Variant::wholeModel(), take()).macrosFor(reader, SpeltSwitches::Which::kAll);
  }

  std::vector<State> states_;
};

}  // namespace kflags::runtime
