#include "kflags/project/variant_symbols.h"

#include <utility>

#include "kflags/emit/host_part.h"
#include "kflags/portable/header_lines.h"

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
      : definitions_(definitions), backend_(backend) {}

  SymbolTable collect() {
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
    return SymbolTable(std::move(symbols_), expansions_, std::move(fixed_));
  }

 private:
  uint32_t indexOf(std::string_view name) {
    const auto [entry, added] = indices_.try_emplace(std::string(name), symbols_.size());
    if (added)
      symbols_.push_back(
          {entry->first, "", "", definition_->spec->name, definition_->setting->shown()});
    return entry->second;
  }

  // Also those that have no lines in this variant.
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
    for (const uint32_t index : std::exchange(readers_, {})) {
      Symbol& symbol = symbols_[index];
      (part_ == HeaderPart::kMacros ? symbol.definition : symbol.declaration) += lines_;
    }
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
      if (spec.sourceMayChange) continue;
      fixed_.push_back({macro.name, spec.macroParameters, macro.body, kind,
                        isFeatureTestMacro(macro.name), spec.name, spec.where});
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

}  // namespace

SymbolTable symbolsOf(const Definitions& definitions, Backend backend) {
  return SymbolCollector(definitions.aheadOfTime(), backend).collect();
}

}  // namespace kflags
