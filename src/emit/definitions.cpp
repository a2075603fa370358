#include "kflags/emit/definitions.h"

#include "kflags/support/hash.h"

namespace kflags {
namespace {

std::string_view cxxType(Type type) {
  constexpr std::array kNames = {"bool",         "bool",      "int",
                                 "unsigned int", "long long", "unsigned long long",
                                 "float",        "double",    "const char*"};
  return kNames[static_cast<size_t>(type)];
}

// The text of a macro. None but a token or a string has a space in it.
std::string literal(Type type, const Value& value) {
  if (isBoolean(type)) return std::get<bool>(value) ? "1" : "0";
  std::string text = valueText(type, value);
  if (type == Type::kString) return stringLiteral(text);
  if (type == Type::kToken) return asciiTokens(text);
  // There are no negative literals, and the magnitude of the lowest value needs a wider type.
  if (type == Type::kInt && value == Value(Integer{INT32_MIN})) return "(-2147483647-1)";
  if (type == Type::kInt64 && value == Value(kInt64Min)) return "(-9223372036854775807LL-1)";
  constexpr std::array kSuffixes = {"", "", "", "U", "LL", "ULL", "f", ""};
  text += kSuffixes[static_cast<size_t>(type)];
  return text[0] == '-' ? "(" + text + ")" : text;
}

Macro integerMacro(const std::string& name, bool defined, size_t value) {
  if (!defined) return {name, std::nullopt, std::nullopt};
  return {name, std::to_string(value), Integer{value}};
}

void emitEnum(const Setting& setting, Definition& out) {
  const Switch& spec = *setting.spec;
  const size_t chosen =
      std::find(spec.values.begin(), spec.values.end(), setting.value) - spec.values.begin();
  append(out.enumClass, "enum class ", spec.enumClass, " {");
  for (size_t i = 0; i < spec.choices.size(); ++i) {
    out.enumClass += strf("{} k{} = {}", i > 0 ? "," : "", camelCase(spec.choices[i]), i + 1);
    if (spec.style == EnumStyle::kToken || spec.choiceMacros[i].empty()) continue;
    // The numbers keep their names while the switch is inactive. If both were undefined,
    // `#if SOLVER == SOLVER_ROE` would be true.
    out.macros.push_back(spec.style == EnumStyle::kIndex
                             ? integerMacro(spec.choiceMacros[i], true, i + 1)
                             : integerMacro(spec.choiceMacros[i], i == chosen, 1));
  }
  out.enumClass += " }";
  if (!spec.macro.empty()) {
    Macro& macro = out.macros.emplace_back(
        integerMacro(spec.macro, setting.active && spec.style == EnumStyle::kIndex, chosen + 1));
    if (setting.active && spec.style == EnumStyle::kToken && !spec.choiceMacros[chosen].empty()) {
      macro.body = spec.choiceMacros[chosen];
    }
  }
  if (!setting.active) return;
  if (spec.style == EnumStyle::kIndex) out.kflagBody = std::to_string(chosen + 1);
  if (spec.constant.empty()) return;
  out.constant =
      strf("{0} {1} = {0}::k{2}", spec.enumClass, spec.constant, camelCase(spec.choices[chosen]));
}

void emitScalar(const Setting& setting, Definition& out) {
  const Switch& spec = *setting.spec;
  const Type type = spec.type;
  const std::string body = setting.hasValue() ? literal(type, setting.value) : "";
  const bool whole = isBoolean(type) || isInteger(type);
  if (whole) out.kflagBody = body;
  if (setting.hasValue() && !spec.constant.empty()) {
    append(out.constant, cxxType(type), ' ', spec.constant, " = ",
           isBoolean(type) ? valueText(type, setting.value) : body);
  }
  if (spec.macro.empty()) return;
  Macro& macro = out.macros.emplace_back();
  macro.name = spec.macro;
  if (!setting.active || (type == Type::kFlag && body == "0")) return;
  macro.body = body;
  if (whole)
    macro.number = isBoolean(type) ? Integer{body == "1"} : std::get<Integer>(setting.value);
  if (isInteger(type) && !spec.jitOnly && !spec.sourceMayChange &&
      !isFeatureTestMacro(spec.macro)) {
    append(out.pragmaConstant, cxxType(type), ' ', spec.macro, " = ", body);
  }
}

void emit(const Setting& setting, Definition& out) {
  const Switch& spec = *setting.spec;
  out.setting = &setting;
  out.spec = &spec;
  spec.type == Type::kEnum ? emitEnum(setting, out) : emitScalar(setting, out);
  if (out.kflagBody.empty()) return;
  out.kflagName = isIdentifier(spec.name) ? spec.name : spec.macro;
  if (spec.sourceMayChange && !spec.macro.empty()) out.kflagBody = spec.macro;
}

// A consumer's `#if` would take the missing macro for 0.
void refusePrivateNames(const Manifest& manifest, const Switch& spec, const std::string& body) {
  bool isQuoted = false;
  for (auto at = body.begin(); at != body.end();) {
    const auto end = std::find_if_not(at, body.end(), isWordChar);
    const auto owner = manifest.macroIndex.find(std::string(at, end));
    if (*at == '"' && (at == body.begin() || at[-1] != '\\')) isQuoted = !isQuoted;
    at = end == at ? at + 1 : end;
    if (isQuoted || owner == manifest.macroIndex.end() ||
        !manifest.switches[owner->second].isPrivate) {
      continue;
    }
    throw Error(spec.where,
                strf("{} is exported, but names the private {}", spec.name, owner->first),
                "make both private, or neither");
  }
}

}  // namespace

Definitions::Definitions(const Variant& resolved, For whom) : variant(resolved) {
  std::string late;
  std::string early;
  switches.reserve(resolved.settings.size());
  for (const Setting& setting : resolved.settings) {
    const Switch& spec = *setting.spec;
    if (whom == For::kConsumers && spec.isPrivate) continue;
    emit(setting, switches.emplace_back());
    if (setting.hasValue())
      append(text, spec.name, '=', shownValue(spec.type, setting.value), '\n');
    for (const Macro& macro : switches.back().macros) {
      if (!macro.body || macro.number) continue;
      if (whom == For::kConsumers) refusePrivateNames(*resolved.manifest, spec, *macro.body);
      append(spec.early ? early : late, macro.name, spec.macroParameters, '=', *macro.body, '\n');
    }
  }
  const std::string project = resolved.manifest->identifier();
  checksum = {"KFLAGS_DEFINES_" + project, "0x" + hashOf(late).hex(12)};
  earlyChecksum = {"KFLAGS_EARLY_" + project, "0x" + hashOf(early).hex(12)};
}

const Definition* Definitions::find(const Switch& spec) const {
  const auto found = std::ranges::lower_bound(switches, &spec, {}, &Definition::spec);
  return found != switches.end() && found->spec == &spec ? &*found : nullptr;
}

std::vector<MacroDefinition> Definitions::forBackend(Backend backend, Which which) const {
  std::vector<MacroDefinition> list;
  if (which == Which::kAll) list.reserve(switches.size());
  std::vector<const ChecksumMacro*> checksums;
  for (const Definition& definition : switches) {
    const Switch& spec = *definition.spec;
    if (!definition.macroAudience().includes(backend) || (which == Which::kEarly && !spec.early)) {
      continue;
    }
    for (const Macro& macro : definition.macros) {
      if (!macro.body) continue;
      list.push_back({macro.name + spec.macroParameters, backend == Backend::kOpencl
                                                             ? openclBody(spec.type, *macro.body)
                                                             : *macro.body});
      if (!macro.number) addOnce(checksums, &checksumFor(spec));
    }
  }
  for (const ChecksumMacro* needed : checksums) list.push_back({needed->name, needed->value});
  return list;
}

std::string openclBody(Type type, const std::string& body) {
  const bool wide = (type == Type::kInt64 || type == Type::kUint64) && !isIdentifier(body);
  return wide ? replaceAll(body, "LL", "L") : body;
}

}  // namespace kflags
