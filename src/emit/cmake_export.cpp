#include "cmake_export.h"

#include "cmake_text.h"
#include "handover.h"

namespace kflags {
namespace {

// Whether every generator passes it on unchanged as a definition, to every compiler.
bool isPlainDefinition(const MacroDefinition& macro) {
  const auto isPlain = [](char c) { return isWordChar(c) || has("+-.()", {&c, 1}); };
  return isIdentifier(macro.name) && !macro.body.empty() &&
         std::ranges::all_of(macro.body, isPlain);
}

// These would cut or join CMake's lists. In a string, an escape has the same value.
std::string withoutListMarks(const std::string& body, bool isString) {
  std::string out;
  for (const char c : body) {
    if (isString && has(";[]", {&c, 1})) {
      appendOctal(out, c);
    } else {
      out += c;
    }
  }
  return out;
}

// The library may never be installed, so a fault waits in an option that compilers refuse.
std::string exportedOptions(Backend backend, const std::vector<MacroDefinition>& macros) {
  try {
    for (const MacroDefinition& macro : macros) {
      if (std::ranges::count(macro.body, '[') != std::ranges::count(macro.body, ']'))
        throw Error(strf("CMake cannot pass the brackets of {}", macro.name));
    }
    return cmakeOptionGroup(dialectOf(backend).defines(macros));
  } catch (const Error& failure) {
    return strf("-kflags-error-{}-so-use-kflags_install", withWordChars(failure.what()));
  }
}

}  // namespace

std::string exportToCmake(const Variant& variant, std::string& variables) {
  const Definitions definitions(variant, Definitions::For::kConsumers);
  Strings plain;
  std::vector<MacroDefinition> others;
  for (const Definition& definition : definitions.aheadOfTime().switches) {
    const Switch& spec = *definition.spec;
    for (const Macro& macro : definition.macros) {
      if (!macro.body || !definition.macroAudience().host) continue;
      MacroDefinition one{macro.name + spec.macroParameters,
                          withoutListMarks(*macro.body, spec.type == Type::kString)};
      // Only a header can declare the memory. This fails wherever it is used, also in #if.
      if (definition.readsMemory && macro.name == spec.macro)
        one.body = strf("({}_is_a_run_time_switch_so_use_kflags_install.kflags)", macro.name);
      if (isPlainDefinition(one)) {
        plain.push_back(one.name + '=' + one.body);
      } else {
        others.push_back(std::move(one));
      }
    }
  }
  setCmakeVariable(variables, "exported_definitions", join(plain, ";"));
  for (const Backend backend : kCmakeBackends) {
    const std::string_view name = backendName(backend);
    setCmakeVariable(variables, strf("exported_{}", name), exportedOptions(backend, others));
    setCmakeVariable(
        variables, strf("installed_{}", name),
        exportedOptions(backend, definitions.forBackend(backend, Definitions::Which::kEarly)));
  }
  setCmakeVariable(variables, "installed_fingerprint", fingerprintOf(definitions, ""));
  return configHeader(definitions, literalPart(definitions));
}

}  // namespace kflags
