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

}  // namespace

Definitions::Definitions(const Variant& resolved, For whom) : variant(resolved) {
  switches.reserve(resolved.settings.size());
  for (const Setting& setting : resolved.settings) {
    const Switch& spec = *setting.spec;
    if (whom == For::kConsumers && spec.isPrivate) continue;
    if (setting.hasValue())
      append(text, spec.name, '=', shownValue(spec.type, setting.value), '\n');
    for (const Macro& macro : switches.emplace_back(setting).macros) {
      if (whom == For::kConsumers && macro.isSpeltOut())
        refusePrivateNames(*resolved.manifest, spec, *macro.body);
    }
  }
  adopt(*resolved.manifest, switches);
}

std::vector<MacroDefinition> Definitions::forBackend(Backend backend, Which which) const {
  if (!isJit(backend)) return macrosFor(Reader::kHost, which);
  return macrosFor(backend == Backend::kOpencl ? Reader::kOpencl : Reader::kNvrtc, which);
}

}  // namespace kflags
