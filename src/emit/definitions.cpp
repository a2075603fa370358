#include "kflags/emit/definitions.h"

namespace kflags {
namespace {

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

std::vector<const Setting*> settingsFor(const Variant& variant, Definitions::For whom) {
  std::vector<const Setting*> settings;
  for (const Setting& setting : variant.settings) {
    if (whom == Definitions::For::kProject || !setting.spec->isPrivate)
      settings.push_back(&setting);
  }
  return settings;
}

void readMemory(Definition& definition, const Storage& storage) {
  const Switch& spec = *definition.spec;
  definition.constant.clear();
  definition.pragmaConstant.clear();
  if (!Storage::holds(*definition.setting)) {
    definition.kflagName.clear();
    return;
  }
  const std::string reading = storage.reading(spec);
  if (!definition.kflagName.empty() && definition.kflagBody != spec.macro)
    definition.kflagBody = reading;
  if (spec.jitOnly || spec.macro.empty()) return;
  definition.macros.back() = {spec.macro, reading, std::nullopt};
  definition.readsMemory = true;
}

}  // namespace

Definitions::Definitions(const Variant& resolved, For whom)
    : variant(resolved), storage(resolved, settingsFor(resolved, whom)) {
  switches.reserve(resolved.settings.size());
  for (const Setting& setting : resolved.settings) {
    const Switch& spec = *setting.spec;
    if (whom == For::kConsumers && spec.isPrivate) continue;
    if (setting.isRunTime()) append(runTimeNames, spec.name, '\n');
    if (setting.hasValue())
      append(text, spec.name, '=', shownValue(spec.type, setting.value), '\n');
    for (const Macro& macro : switches.emplace_back(setting).macros) {
      if (whom == For::kConsumers && macro.isSpeltOut())
        refusePrivateNames(*resolved.manifest, spec, *macro.body);
    }
  }
  adopt(*resolved.manifest, switches);
  // NOLINTNEXTLINE(modernize-make-unique): the constructor is private.
  if (!runTimeNames.empty()) stored_.reset(new Definitions(*this, ReadingMemory()));
}

Definitions::Definitions(const Definitions& literals, ReadingMemory /*tag*/)
    : variant(literals.variant),
      switches(literals.switches),
      text(literals.text),
      runTimeNames(literals.runTimeNames),
      storage(literals.storage) {
  for (Definition& definition : switches) {
    if (definition.setting->isRunTime()) readMemory(definition, storage);
  }
  adopt(*variant.manifest, switches);
}

std::vector<MacroDefinition> Definitions::forBackend(Backend backend, Which which) const {
  if (isJit(backend))
    return macrosFor(standsForNvrtc(backend) ? Reader::kNvrtc : Reader::kOpencl, which);
  std::vector<MacroDefinition> list = aheadOfTime().macrosFor(Reader::kHost, which);
  const std::string_view prefix = factsOf(backend).earlyPrefix;
  if (which == Which::kAll || prefix.empty()) return list;
  // The header accepts a number that it finds defined already.
  for (const Definition& definition : aheadOfTime().switches) {
    for (const Macro& macro : definition.macros) {
      if (!definition.spec->early && definition.macroAudience().host && macro.body &&
          macro.number && macro.name.starts_with(prefix))
        list.push_back({macro.name, *macro.body});
    }
  }
  return list;
}

}  // namespace kflags
