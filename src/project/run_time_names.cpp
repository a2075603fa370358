#include "kflags/project/run_time_names.h"

#include "kflags/portable/literals.h"
#include "kflags/scan/frozen_reads.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

std::vector<IgnoredFiles> filesThatMayFreeze(const Manifest& manifest, const Switch& spec) {
  const std::string folder(parentOf(absolutePath(manifest.document->name())));
  std::vector<IgnoredFiles> patterns;
  for (const Ignore& ignore : manifest.ignores) {
    if (ignore.code != kFrozenSwitchCode ||
        (!ignore.subjectName.empty() && ignore.subjectName != spec.name))
      continue;
    if (ignore.files.empty()) patterns.emplace_back();
    for (const Word& pattern : ignore.files) {
      const Document& file = *pattern.where.document;
      patterns.push_back({pattern.text, relativePath(absolutePath(file.name()), folder),
                          file.text().substr(pattern.where.offset, pattern.where.length)});
    }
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
