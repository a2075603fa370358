#include "batch.h"

namespace kflags {

// What to build for a row, whose compile-time values are `compiled`. The run-time switches keep
// their usual values, so that rows share a build; if that is no valid variant, they get the row's.
Selection Batcher::buildFor(const Strings& compiled, const Selection& row) {
  const auto [entry, added] = builds_.try_emplace(compiled, common_);
  if (!added) return entry->second;
  Selection& selection = entry->second;
  extend(selection.defines, compiled);
  const bool isRow = selection.defines == row.defines;
  if (!isRow && !Problems().attempt([&] { static_cast<void>(project_.resolve(selection)); }))
    selection = row;
  return selection;
}

Batch Batcher::next(std::span<const Row> rows) {
  Batch batch;
  std::map<std::string, std::pair<Strings, size_t>> folders;
  for (const Row& row : rows) {
    const Selection selection = space_.selectionFor(row);
    Batch::Member member{project_.resolve(selection), {}, 0, {}};
    Strings compiled;
    for (size_t i = 0; i < row.size(); ++i) {
      const Axis& axis = space_.axes()[i];
      const Setting& setting = member.variant.settings[axis.index];
      if (setting.isRunTime()) member.runTime.push_back(axis.index);
      if (!setting.active) continue;
      member.defines.push_back(axis.spec->name + "=" + axis.texts[row[i]]);
      if (!setting.isRunTime()) compiled.push_back(member.defines.back());
    }
    Variant built = project_.resolve(buildFor(compiled, selection));
    const auto [folder, added] = folders.try_emplace(built.name, compiled, batch.builds.size());
    // Two builds whose names have the same short hash share a folder, so the batch ends here.
    if (folder->second.first != compiled) break;
    if (added) batch.builds.push_back(std::move(built));
    member.build = folder->second.second;
    batch.members.push_back(std::move(member));
  }
  return batch;
}

}  // namespace kflags
