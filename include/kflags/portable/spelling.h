// What a switch with a value becomes in C and C++.
#pragma once

#include "kflags/portable/compilers.h"
#include "kflags/portable/literals.h"
#include "kflags/portable/shape.h"

namespace kflags {

struct Macro {
  std::string name;
  std::optional<std::string> body;  // Nothing if the macro must stay undefined.
  std::optional<Integer> number;    // Its value, if the preprocessor can compare that.

  [[nodiscard]] bool isSpeltOut() const { return body && !number; }
};

struct Spelling {
  // An inactive switch has the value false.
  Spelling(const SwitchShape& ofSwitch, bool isActive, const Value& value) : shape(&ofSwitch) {
    shape->type == Type::kEnum ? spellEnum(isActive, value) : spellScalar(isActive, value);
    if (kflagBody.empty()) return;
    kflagName = isIdentifier(shape->name) ? shape->name : shape->macro;
    if (!shape->sourceMayChange || shape->macro.empty()) return;
    kflagBody = shape->macro;
    if (shape->style == EnumStyle::kEmpty) kflagName.clear();  // The macro has no value to give.
  }

  [[nodiscard]] Audience macroAudience() const {
    return {!shape->jitOnly, shape->audience.nvrtc, shape->audience.opencl};
  }

  const SwitchShape* shape;
  std::vector<Macro> macros;  // The switch's own comes last.
  bool readsMemory = false;   // That one is no literal, but reads the value of the moment.

  // C++ declarations, each empty where there is none.
  std::string enumClass;
  std::string constant;        // "int kRadius = 8"
  std::string pragmaConstant;  // Has the macro's name, for `#pragma unroll NAME`.

  std::string kflagName;  // KFLAG(kflagName) gives kflagBody.
  std::string kflagBody;

 private:
  void addInteger(const std::string& name, bool isDefined, size_t number) {
    macros.push_back(isDefined ? Macro{name, std::to_string(number), Integer(number)}
                               : Macro{name, std::nullopt, std::nullopt});
  }

  void spellEnum(bool isActive, const Value& value) {
    const SwitchShape& spec = *shape;
    const size_t chosen = spec.placeOf(value);
    const bool isIndex = spec.style == EnumStyle::kIndex;
    append(enumClass, "enum class ", spec.enumClass, " {");
    for (size_t i = 0; i < spec.choices.size(); ++i) {
      append(enumClass, i > 0 ? ", k" : " k", camelCase(spec.choices[i]), " = ",
             std::to_string(i + 1));
      if (spec.style == EnumStyle::kToken || spec.choiceMacros[i].empty()) continue;
      // The numbers keep their names while the switch is inactive. If both were undefined,
      // `#if SOLVER == SOLVER_ROE` would be true.
      addInteger(spec.choiceMacros[i], isIndex || i == chosen, isIndex ? i + 1 : 1);
    }
    enumClass += " }";
    if (!spec.macro.empty()) {
      addInteger(spec.macro, isActive && isIndex, chosen + 1);
      if (isActive && spec.style == EnumStyle::kToken && !spec.choiceMacros[chosen].empty())
        macros.back().body = spec.choiceMacros[chosen];
    }
    if (!isActive) return;
    if (isIndex) kflagBody = std::to_string(chosen + 1);
    if (spec.constant.empty()) return;
    append(constant, spec.enumClass, ' ', spec.constant, " = ", spec.enumClass, "::k",
           camelCase(spec.choices[chosen]));
  }

  void spellScalar(bool isActive, const Value& value) {
    const SwitchShape& spec = *shape;
    const Type type = spec.type;
    const bool hasValue = isActive || isBoolean(type);
    const std::string body = hasValue ? literalOf(type, value) : "";
    const bool whole = isBoolean(type) || isInteger(type);
    if (whole) kflagBody = body;
    if (hasValue && !spec.constant.empty()) {
      append(constant, cxxType(type), ' ', spec.constant, " = ",
             isBoolean(type) ? valueText(type, value) : body);
    }
    if (spec.macro.empty()) return;
    Macro& macro = macros.emplace_back();
    macro.name = spec.macro;
    if (!isActive || (type == Type::kFlag && body == "0")) return;
    macro.body = spec.style == EnumStyle::kEmpty ? "" : body;
    if (whole && !macro.body->empty())
      macro.number = isBoolean(type) ? Integer(body == "1") : value.integer();
    if (isInteger(type) && !spec.jitOnly && !spec.sourceMayChange &&
        !isFeatureTestMacro(spec.macro)) {
      append(pragmaConstant, cxxType(type), ' ', spec.macro, " = ", body);
    }
  }
};

}  // namespace kflags
