#include "symbols.h"

#include "kflags/emit/files.h"

namespace kflags {

Digest meaningOf(const std::vector<Symbol>& symbols) {
  // Sorted, as the order of the switches in the manifest means nothing.
  Strings meanings;
  for (const Symbol& symbol : symbols) {
    meanings.push_back(encode(symbol.name, symbol.definition, symbol.declaration));
  }
  std::sort(meanings.begin(), meanings.end());
  return digestOf(meanings);
}

SymbolTable::SymbolTable(const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  // NVRTC gets some macros that other compilers do not, and goes without some.
  const bool servesNvrtc = std::any_of(manifest.targets.begin(), manifest.targets.end(),
                                       [](const Target& target) { return target.usesNvrtc; });
  std::unordered_map<std::string, uint32_t> indices;
  for (const Definition& emitted : definitions.switches) {
    const Switch& spec = *emitted.spec;
    const auto indexOf = [&](const std::string& name) {
      const auto [entry, added] = indices.try_emplace(name, symbols.size());
      if (added) {
        symbols.push_back({name, "", "", spec.name, emitted.setting->shown()});
        protectedMacros.push_back(nullptr);
        if (servesNvrtc) symbols.back().definition = encode(spec.audience.nvrtc, spec.jitOnly);
      }
      return entry->second;
    };
    const auto symbol = [&](const std::string& name) -> Symbol& { return symbols[indexOf(name)]; };

    const std::string& kflagName = isIdentifier(spec.name) ? spec.name : spec.macro;
    if (!kflagName.empty()) symbol(kflagName).definition += encode("KFLAG", emitted.kflagBody);
    if (!spec.enumClass.empty()) symbol(spec.enumClass).declaration += emitted.enumClass;
    if (!spec.constant.empty() && !emitted.constant.empty()) {
      append(symbol(spec.constant).declaration, emitted.enumClass, emitted.constant);
    } else if (!spec.constant.empty()) {
      indexOf(spec.constant);
    }
    for (const Macro& macro : emitted.macros) {
      const uint32_t index = indexOf(macro.name);
      if (spec.jitOnly && !servesNvrtc) continue;
      symbols[index].definition += encode(macro.body.has_value(), macro.body.value_or(""),
                                          spec.macroParameters, spec.early, spec.sourceMayChange);
      symbols[index].declaration += emitted.pragmaConstant;
      if (!spec.sourceMayChange && !spec.jitOnly) protectedMacros[index] = &macro;
      if (macro.body && !macro.number && (spec.type == Type::kToken || spec.type == Type::kEnum)) {
        expansions.emplace_back(
            index, strf("#define {}{} {}", macro.name, spec.macroParameters, *macro.body));
      }
    }
    // KFLAG(NAME) of such a switch expands to its macro, which may have another name.
    if (spec.sourceMayChange && !emitted.kflagName.empty() && emitted.kflagName != spec.macro) {
      expansions.emplace_back(indexOf(kflagName),
                              strf("#define {} {}", kflagName, emitted.kflagBody));
    }
  }
  const std::string text = hashOf(definitions.text).hex();
  symbols.push_back(
      {configTextMacro(manifest), text, "", "the configuration's text", text.substr(0, 6)});
  symbols.push_back(
      {std::string(kConfigTextFunction), "", text, symbols.back().owner, symbols.back().shown});
  protectedMacros.resize(symbols.size());

  std::string key;
  for (const Symbol& symbol : symbols) encodeTo(key, symbol.name);
  for (const auto& [index, line] : expansions) encodeTo(key, line);
  scanKey = hashOf(key);
}

std::vector<Symbol> SymbolTable::select(const std::vector<uint32_t>& indices) const {
  std::vector<Symbol> chosen;
  chosen.reserve(indices.size());
  for (const uint32_t index : indices) chosen.push_back(symbols[index]);
  return chosen;
}

}  // namespace kflags
