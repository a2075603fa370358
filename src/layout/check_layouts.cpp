// Brings the layouts of a build's units up to date, and compares them unless nothing has changed.
#include "report/findings.h"
#include "verdict.h"

namespace kflags {
namespace {

// The last check of the same units.
struct KeptVerdict {
  std::vector<Digest> contents;  // Of each unit's layouts.
  Digest state;
  LayoutVerdict verdict;

  static auto fields(auto& self) { return std::tie(self.contents, self.state, self.verdict); }
};

// Hashes all that a verdict rests on. The snapshots cover the sources, which the causes come from.
Digest stateOf(const DescribedBuild& build) {
  std::string state = encode(statusOf(ownExecutable()));
  for (size_t i = 0; i < build.units.size(); ++i) {
    const DescribedBuild::Unit& unit = build.units[i];
    state += encode(unit.gap.has_value(), unit.isImage, unit.target, unit.programs);
    if (unit.gap) continue;
    if (unit.snapshot == Digest()) return {};
    state += encode(unit.content, unit.snapshot, build.setupOf(i).key);
  }
  return hashOf(state);
}

}  // namespace

LayoutReport checkLayouts(std::vector<LayoutUnit> units, const Project* ignores,
                          const std::string& cacheFolder, const BuildRequest& request,
                          Console& console) {
  const uint64_t limit = cacheLimit();
  Store store(cacheFolder, Store::Access::kReadWrite, console);
  std::string names;
  for (const LayoutUnit& unit : units)
    names += encode(unit.name, unit.folder, unit.switches->folder);
  const auto key = LocalKey<KeptVerdict>::of("layout verdict", names);
  KeptVerdict kept = store.load(key).value_or(KeptVerdict());

  DescribedBuild build(std::move(units), store, request, console);
  build.update(kept.contents);
  if (const Digest state = stateOf(build); state == Digest() || state != kept.state) {
    build.load();
    kept = {{}, stateOf(build), reachVerdict(build)};
    for (const DescribedBuild::Unit& unit : build.units) kept.contents.push_back(unit.content);
    // A compile that has failed may work next time.
    if (!areAllRead(kept.verdict.gaps)) kept.state = {};
    store.save(key, kept);
  }
  build.save();
  store.enforceLimit(limit);

  LayoutReport report;
  for (const LayoutUnit& unit : build.units) {
    if (unit.gap)
      report.gaps.push_back(*unit.gap);
    else
      ++(unit.language == Language::kCuda ? report.cudaUnits : report.hostUnits);
  }
  extend(report.gaps, kept.verdict.gaps);
  report.compiledUnits = build.compiledUnits;
  report.crossings = kept.verdict.crossings;
  addFindings(kept.verdict.differences, ignores, report);
  return report;
}

}  // namespace kflags
