#include "kflags/project/run_time_names.h"

#include "kflags/portable/literals.h"
#include "kflags/scan/frozen_reads.h"

namespace kflags {
namespace {

Strings filesThatMayFreeze(const Manifest& manifest, const Switch& spec) {
  Strings patterns;
  for (const Ignore& ignore : manifest.ignores) {
    if (ignore.code != kFrozenSwitchCode ||
        (!ignore.switchName.empty() && ignore.switchName != spec.name))
      continue;
    if (ignore.files.empty()) patterns.emplace_back();
    for (const Word& pattern : ignore.files) patterns.push_back(pattern.text);
  }
  return patterns;
}

}  // namespace

RunTimeSwitches runTimeSwitchesOf(const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  RunTimeSwitches found;
  for (const Definition& definition : definitions.aheadOfTime().switches) {
    if (!Storage::holds(*definition.setting)) continue;
    const Switch& spec = *definition.spec;
    found.all.push_back({spec.name, definition.readsMemory ? spec.macro : "", definition.kflagName,
                         spec.constant, Storage::memberName(spec), manifest.cxxNamespace,
                         std::string(spec.type == Type::kEnum ? "" : cxxType(spec.type)),
                         filesThatMayFreeze(manifest, spec)});
  }
  return found;
}

}  // namespace kflags
