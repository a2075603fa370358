#include "kflags/project/variant_symbols.h"

#include "kflags/emit/config_header.h"
#include "kflags/emit/host_part.h"
#include "kflags/portable/common_part.h"
#include "kflags/project/run_time_names.h"

namespace kflags {
namespace {

FixedMacro::Kind macroKindOf(const Definition& definition, const Macro& macro) {
  const Switch& spec = *definition.spec;
  if (spec.type == Type::kFlag) return FixedMacro::Kind::kFlag;
  if (macro.number) return FixedMacro::Kind::kInteger;
  const bool isFloat = isReal(spec.type) && !definition.readsMemory;
  return isFloat ? FixedMacro::Kind::kFloat : FixedMacro::Kind::kTokens;
}

class SymbolCollector : private LineSink {
 public:
  SymbolCollector(const Definitions& definitions, Backend backend)
      : definitions_(definitions), backend_(backend) {
    symbols_.reserve(2 * definitions.switches.size() + 3);
    indices_.reserve(symbols_.capacity());
  }

  SymbolTable takeTable() {
    collect();
    for (const Definition& definition : definitions_.switches) addFixedMacros(definition);
    return SymbolTable(std::move(symbols_), expansions_, std::move(fixed_));
  }

  void moveInto(SwitchFile& file) {
    collect();
    file.symbols = std::move(symbols_);
    for (Expansion& one : expansions_)
      file.bodies.push_back({one.symbol, std::move(one.parameters), std::move(one.body)});
    for (const Definition& definition : definitions_.switches) addFixedMacros(definition);
    for (FixedMacro& one : fixed_) {
      file.fixed.push_back({std::move(one.name), std::move(one.parameters), one.body.value_or(""),
                            one.body.has_value(), one.kind, one.mayBeRaised, std::move(one.owner)});
    }
  }

 private:
  void collect() {
    for (const Definition& definition : definitions_.switches) {
      definition_ = &definition;
      addNames();
      for (const HeaderPart part :
           {HeaderPart::kConstants, HeaderPart::kPragmaConstants, HeaderPart::kMacros}) {
        part_ = part;
        writeLines(definitions_, definition, part, *this);
        assignLines();
      }
      addMacros();
    }
    const Manifest& manifest = *definitions_.variant.manifest;
    const std::string text = hashOf(definitions_.text).hex();
    const Symbol whole{"", text, text, "the configuration's text", text.substr(0, 6)};
    for (const std::string& name :
         {configTextMacro(manifest), valuesMacro(manifest), std::string(kConfigTextFunction)}) {
      symbols_.push_back(whole);
      symbols_.back().name = name;
    }
  }

  uint32_t indexOf(std::string_view name) {
    const auto [entry, added] = indices_.try_emplace(std::string(name), symbols_.size());
    if (added)
      symbols_.push_back(
          {entry->first, "", "", definition_->spec->name, definition_->setting->shown()});
    return entry->second;
  }

  // Adds every name of every switch, including names that this variant does not define.
  void addNames() {
    const Switch& spec = *definition_->spec;
    for (const std::string& name :
         {isIdentifier(spec.name) ? spec.name : spec.macro, spec.enumClass, spec.constant}) {
      if (!name.empty()) indexOf(name);
    }
    for (const Macro& macro : definition_->macros) indexOf(macro.name);
  }

  std::string& linesFor(Audience audience, std::string_view name,
                        std::string_view otherName) override {
    assignLines();
    for (const std::string_view one : {name, otherName}) {
      if (!one.empty() && reaches(audience, backend_)) readers_.push_back(indexOf(one));
    }
    return lines_;
  }

  void assignLines() {
    for (const uint32_t index : readers_) {
      Symbol& symbol = symbols_[index];
      (part_ == HeaderPart::kMacros ? symbol.definition : symbol.declaration) += lines_;
    }
    readers_.clear();
    lines_.clear();
  }

  void addMacros() {
    const Switch& spec = *definition_->spec;
    // KFLAG(NAME) of such a switch expands to its macro, which may have another name.
    if (spec.sourceMayChange && !definition_->kflagName.empty())
      expansions_.push_back({indexOf(definition_->kflagName), "", spec.macro});
    if (!reaches(definition_->macroAudience(), backend_)) return;
    for (const Macro& macro : definition_->macros) {
      const uint32_t index = indexOf(macro.name);
      const FixedMacro::Kind kind = macroKindOf(*definition_, macro);
      symbols_[index].definition += encode(spec.early, spec.sourceMayChange);
      if (macro.body && kind == FixedMacro::Kind::kTokens)
        expansions_.push_back({index, spec.macroParameters, *macro.body});
    }
  }

  void addFixedMacros(const Definition& definition) {
    const Switch& spec = *definition.spec;
    if (spec.sourceMayChange || !reaches(definition.macroAudience(), backend_)) return;
    for (const Macro& macro : definition.macros) {
      fixed_.push_back({macro.name, spec.macroParameters, macro.body,
                        macroKindOf(definition, macro), isFeatureTestMacro(macro.name), spec.name,
                        spec.where});
    }
  }

  const Definitions& definitions_;
  Backend backend_;
  const Definition* definition_ = nullptr;
  HeaderPart part_ = HeaderPart::kConstants;
  std::string lines_;
  SymbolIndices readers_;  // Of `lines_`.
  std::unordered_map<std::string, uint32_t> indices_;
  std::vector<Symbol> symbols_;
  std::vector<Expansion> expansions_;
  std::vector<FixedMacro> fixed_;
};

// A macro that the header cannot compare is left out: whether the header accepts such a macro
// depends on the rest of the command.
Strings acceptedMacros(const Definitions& definitions) {
  Strings accepted;
  for (const Definition& definition : definitions.switches) {
    const Switch& spec = *definition.spec;
    if (!definition.macroAudience().host || definition.readsMemory) continue;
    for (const Macro& macro : definition.macros) {
      if (macro.body && (macro.number || canCompare(definitions, spec, *macro.body)))
        accepted.push_back(joined(macro.name, spec.macroParameters, '=', *macro.body));
    }
  }
  for (const ChecksumMacro* checksum : {&definitions.checksum, &definitions.earlyChecksum})
    accepted.push_back(joined(checksum->name, '=', checksum->value));
  return accepted;
}

// The lines that a config header has whatever its switches are. They differ between releases.
std::string linesWithoutSwitches(const Manifest& manifest) {
  SpeltSwitches none;
  none.adopt(manifest, std::vector<Spelling>());
  return joined(commonPart(none), kComparingMacros, fixedHostText());
}

}  // namespace

SymbolTable symbolsOf(const Definitions& definitions, Backend backend) {
  return SymbolCollector(definitions.aheadOfTime(), backend).takeTable();
}

SwitchFile switchFileOf(const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  SwitchFile file;
  SymbolCollector(definitions.aheadOfTime(), Backend::kHost).moveInto(file);
  file.runTime = runTimeSwitchesOf(definitions);
  file.acceptedMacros = acceptedMacros(definitions.aheadOfTime());
  if (manifest.guard) file.guard = guardOf(definitions);
  std::string guardNames;
  for (const GuardSymbol& symbol : file.guard.symbols) append(guardNames, symbol.name, '\n');
  file.guardOffMacros = {"KFLAGS_NO_GUARD", manifest.sharedObjectMacro(), anchorMacro(manifest)};
  file.fixedTextHash = digestOf(linesWithoutSwitches(manifest), guardNames);
  const Storage& storage = definitions.storage;
  file.storage = digestOf(definitions.runTimeNames, storage.empty() ? "" : storage.headerText());
  return file;
}

std::string installedSwitchFile(const Variant& variant) {
  const Definitions definitions(variant, Definitions::For::kConsumers);
  return encodeSwitchFile(switchFileOf(definitions),
                          configHeader(definitions, literalPart(definitions)));
}

}  // namespace kflags
