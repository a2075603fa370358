#include "branch_lint.h"

#include "kflags/branches/error_rules.h"
#include "kflags/support/listing.h"

namespace kflags {
namespace {

// The regions of the arms of one conditional, from its #if to the given one.
std::vector<const Region*> armsUpTo(const BranchMap& map, size_t last) {
  std::vector<const Region*> arms = {&map.regions[last]};
  for (size_t i = last; i-- > map.regions[last].parent && !arms[0]->directive.starts_with("#if");) {
    if (map.regions[i].endLine == arms[0]->line) arms.insert(arms.begin(), &map.regions[i]);
  }
  return arms;
}

// The switch that the latest of these tests names first; empty if none names any.
std::string switchTestedBy(const std::vector<const Region*>& arms, const Manifest& manifest) {
  std::string name;
  for (const Region* arm : arms) {
    const Strings words = wordsIn(arm->directive);
    const auto macro = std::ranges::find_if(
        words, [&](const std::string& word) { return manifest.macroIndex.contains(word); });
    if (macro != words.end()) name = manifest.switches[manifest.macroIndex.at(*macro)].name;
  }
  return name;
}

void addDeadBranches(BranchMap& map, const Manifest& manifest, std::vector<BranchLint>& lints) {
  const std::vector<Alternatives> conditions = map.conditions(BranchMap::Certainty::kPossibly);
  std::vector<bool> isSettled(map.regions.size());  // Dead, and any finding for that is made.
  for (size_t i = 0; i < map.regions.size(); ++i) {
    const Region& region = map.regions[i];
    if (conditions[i].isAllowedBy(map.declared)) continue;
    // `#if 0` is not the manifest's doing, and a source's default for a switch is meant to be
    // unused.
    const bool isMeant = region.parent == Region::kNone || isSettled[region.parent] ||
                         region.isDefault || (conditions[i].isFalse() && !region.testsSwitch);
    isSettled[i] = isMeant || region.hasContent;
    if (isMeant || !region.hasContent) continue;
    const std::vector<const Region*> arms = armsUpTo(map, i);
    lints.push_back(
        {"dead-branch", map.files[region.file].path, region.line, arms[0]->line,
         conditions[i].isFalse()
             ? "no values of the switches compile this branch"
             : "no valid variant compiles this branch, which needs " + map.describe(conditions[i]),
         "remove the branch, or let the manifest allow those values",
         switchTestedBy(arms, manifest)});
  }
}

void addReachedErrors(const BranchMap& map, std::span<const Variant> variants,
                      std::vector<BranchLint>& lints) {
  if (map.blockers.empty()) return;
  std::vector<std::optional<Point>> points;
  for (const Variant& variant : variants) points.push_back(map.pointOf(variant));
  for (const Blocker& blocker : map.blockers) {
    if (blocker.kind != Blocker::Kind::kErrorLine) continue;
    Strings names;
    for (size_t i = 0; i < variants.size(); ++i) {
      if (points[i] && blocker.when.holdsAt(*points[i])) names.push_back(variants[i].name);
    }
    if (names.empty()) continue;
    const std::string constraint =
        constraintText(map.constraintAgainst(blocker.when), blocker.subject);
    lints.push_back(
        {"reached-error", blocker.file, blocker.line, blocker.line,
         strf("the {} {} {} this #error", names.size() == 1 ? "configuration" : "configurations",
              someOf(names), names.size() == 1 ? "reaches" : "reach"),
         constraint.empty() ? ""
                            : R"(change the values; "constraints" can say so with )" + constraint,
         ""});
  }
}

}  // namespace

std::vector<BranchLint> lintBranches(const Project& project, Selection selection,
                                     const Strings& includeFolders,
                                     std::span<const Variant> variants) {
  selection.configs = {std::string(kDefaultConfig)};
  for (const std::string& folder : includeFolders)
    selection.options.push_back("include_dirs=" + folder);
  const std::unique_ptr<BranchMap> map = mapBranches(
      project, {.selection = selection, .pinsSelection = false, .keepsConfigValues = true});
  std::vector<BranchLint> lints;
  addDeadBranches(*map, *project.manifest, lints);
  addReachedErrors(*map, variants, lints);
  return lints;
}

}  // namespace kflags
