// The constraints that a new manifest could take from the sources' #error lines.
#include "kflags/branches/error_rules.h"
#include "kflags/import/init.h"

namespace kflags {

std::vector<OfferedConstraint> offeredConstraints(const std::string& manifest, Console& console) {
  const Project project = loadProject(manifest);
  std::vector<OfferedConstraint> offers;
  try {
    const std::unique_ptr<BranchMap> map = mapBranches(
        project, {.selection = {{std::string(kDefaultConfig)}}, .pinsSelection = false});
    std::set<std::string> seen;
    for (const ErrorRule& rule : errorRulesOf(*map)) {
      if (!rule.constraint.empty() && seen.insert(rule.constraint).second)
        offers.push_back({relativePath(rule.line->file, realPath(project.folder)), rule.line->line,
                          rule.constraint});
    }
  } catch (const TooHard&) {
    console.report(
        {{}, "the sources' #error lines are too tangled to give constraints", "", Severity::kNote});
  } catch (const Error& failure) {
    console.report({{},
                    strf("the sources' #error lines were not read: {}", failure.what()),
                    "",
                    Severity::kNote});
  }
  return offers;
}

}  // namespace kflags
