#include "mapped_project.h"

#include "kflags/branches/error_rules.h"
#include "kflags/support/listing.h"

namespace kflags {
namespace {

MapRequest withCompilers(MapRequest what, const CoverRequest& request, UnitTrials& trials) {
  what.toolchain = &trials.toolchain();
  what.jobs = jobsFor(request.build);
  return what;
}

RuledOut ruledOutBy(const Blocker& blocker, const BranchMap& map) {
  const std::optional<size_t> file =
      blocker.file.empty() ? std::nullopt : map.findFile(blocker.file);
  return {blocker.subject,
          blocker.kind == Blocker::Kind::kMissingHeader,
          file ? map.files[*file].name : "",
          blocker.line,
          map.describe(blocker.when),
          ""};
}

}  // namespace

void withSolver(const Project& project, const std::function<void()>& work) {
  if (project.manifest->targets.empty()) {
    throw Error("the manifest has no targets, so kflags does not know the sources",
                R"(add "targets"; `kflags init --from` takes them from a compile database)");
  }
  try {
    work();
  } catch (const TooHard&) {
    throw Error(
        "the switches decide values and options in too many ways for kflags to plan",
        R"(simplify the expressions that read many of them, or give numbers a few "values")");
  }
}

Coverage coverageOf(Reach reach, bool isCovered) {
  if (isCovered) return Coverage::kCovered;
  constexpr std::array kByReach = {Coverage::kUncovered, Coverage::kUndecided, Coverage::kExcluded,
                                   Coverage::kDead};
  return kByReach[static_cast<size_t>(reach)];
}

MappedProject::MappedProject(const Project& owner, const CoverRequest& asked, MapRequest what,
                             UnitTrials& trials)
    : project(owner),
      request(asked),
      map(mapBranches(owner, withCompilers(std::move(what), asked, trials))),
      regions(*map),
      written(map->conditions(BranchMap::Certainty::kAsWritten)) {}

std::string MappedProject::whyUnreached(size_t region) const {
  const Reach reach = regions.reach[region];
  if (reach == Reach::kReachable) return {};
  if (reach == Reach::kUndecided) {
    Strings subjects;
    for (const Formula& piece : written[region].pieces())
      extend(subjects, map->words.unknownSubjectsOf(piece));
    sortUnique(subjects);
    return subjects.empty() ? "none of the values that kflags tries meets its condition"
                            : "it depends on " + someOf(subjects, 4);
  }
  if (reach == Reach::kExcluded)
    return "it needs another value of a pinned switch, or something that is missing";
  const size_t parent = map->regions[region].parent;
  if (parent != Region::kNone && regions.reach[parent] == Reach::kDead) return whyUnreached(parent);
  if (regions.possibly[region].isAllowedBy(map->declared))
    return "every variant that gets here reaches an #error";
  return !written[region].isFalse() || map->regions[region].testsSwitch
             ? "no valid values of the switches meet its condition"
             : "its condition is false with these compilers, whatever the switches are";
}

CoverResults MappedProject::results(
    const std::vector<bool>& isCovered,
    const std::function<std::string(size_t)>& uncoveredReason) const {
  CoverResults results;
  results.project = project.manifest->name;
  results.folder = realPath(project.folder);
  std::map<std::pair<int, size_t>, std::string> texts;  // Many regions have the same condition.
  const auto textOf = [&](const Alternatives& condition) {
    const std::vector<Formula>& pieces = condition.pieces();
    const auto [entry, isNew] =
        texts.try_emplace({pieces.empty() ? 0 : pieces[0].id(), pieces.size()});
    if (isNew) entry->second = map->describe(condition);
    return entry->second;
  };
  for (const MappedFile& file : map->files) {
    throwIfInterrupted();
    CoveredFile& out = results.files.emplace_back(CoveredFile{file.path, file.name, {}});
    for (size_t i = file.firstRegion; i < file.endRegion; ++i) {
      CoveredRegion& region = out.regions.emplace_back(
          CoveredRegion{map->regions[i], coverageOf(regions.reach[i], isCovered[i])});
      if (region.parent != Region::kNone) region.parent -= file.firstRegion;
      if (request.wantsAllConditions || !isCovered[i]) region.condition = textOf(written[i]);
      if (!isCovered[i])
        region.reason =
            regions.reach[i] == Reach::kReachable ? uncoveredReason(i) : whyUnreached(i);
    }
  }
  std::ranges::sort(results.files, {}, &CoveredFile::name);
  for (const ErrorRule& rule : errorRulesOf(*map))
    results.errorLines.emplace_back(ruledOutBy(*rule.line, *map)).constraint = rule.constraint;
  for (const Blocker& blocker : map->blockers) {
    const bool isUnknown = blocker.kind == Blocker::Kind::kUnknownHeader;
    if (isUnknown ? blocker.wasPossible : !blocker.canBeAvoided && request.onlyLists) {
      const RuledOut place = ruledOutBy(blocker, *map);
      results.warnings.push_back(
          {place.file, place.line,
           isUnknown
               ? "kflags cannot tell which header this is, so that header's branches are left out"
               : "no variant gets past this line"});
    }
    const bool isMissing = blocker.kind == Blocker::Kind::kMissingHeader ||
                           blocker.kind == Blocker::Kind::kMissingTool;
    if (isMissing && blocker.canBeAvoided && blocker.wasPossible)
      results.missing.push_back(ruledOutBy(blocker, *map));
  }
  return results;
}

}  // namespace kflags
