#include "report/wording.h"

#include "kflags/support/process.h"

namespace kflags {

std::string percentOf(size_t part, size_t whole) {
  return strf("{}%", whole == 0 ? 100 : 100 * part / whole);
}

std::string placeText(const std::string& file, int line) { return strf("{}:{}", file, line); }

std::string rangeText(const ChangedLines& changed) {
  return placeText(changed.file, changed.lines[0]) +
         (changed.lines.size() > 1 ? strf("-{}", changed.lines.back()) : "");
}

std::string missingText(const RuledOut& missing) {
  return strf(
      "{}, so no variant is tried where {}",
      missing.isHeader ? strf("the header {} is missing", missing.subject) : missing.subject,
      missing.condition);
}

std::string conditionText(const std::string& condition) {
  return condition == "true" ? "always" : condition == "false" ? "never" : condition;
}

std::string variantText(const Strings& args) {
  return args.empty() ? "the current values" : commandLine(args);
}

Strings summaryOf(const CoverResults& results) {
  const BranchCounts counts = results.counts();
  const bool isCompiled = results.kind == CoverResults::Kind::kCompiled;
  const bool isForChanges = !results.revision.empty();
  const size_t covered =
      isForChanges ? results.changedLineCount(Coverage::kCovered) : counts.of(Coverage::kCovered);
  const size_t whole = isForChanges ? results.changedLineCount() : counts.reachable();
  const std::string share =
      strf("{} of {} ({})", covered,
           isForChanges ? counted(whole, "changed line") : counted(whole, "reachable branch", "es"),
           percentOf(covered, whole));
  const std::string effort = strf("{} of {}", counted(results.compileCount(), "compile"),
                                  counted(results.variants.size(), "variant"));
  Strings sentences = {
      results.kind == CoverResults::Kind::kConfigs
          ? strf("The configurations would compile {}.", share)
          : strf("{} {}, with {}.", isCompiled ? "Covered" : "Would cover", share, effort)};
  if (results.reused > 0) sentences.push_back(strf("The cache had {} of those.", results.reused));
  Strings others;
  for (const Coverage coverage : {Coverage::kDead, Coverage::kUndecided, Coverage::kExcluded}) {
    if (const size_t count = counts.of(coverage); count > 0)
      others.push_back(strf("{} {}", count, kCoverageNames[static_cast<size_t>(coverage)]));
  }
  if (!others.empty() && !isForChanges)
    sentences.push_back(
        strf("Left out, of {}: {}.", counted(counts.total, "branch", "es"), join(others, ", ")));
  if (!results.failures.empty()) {
    sentences.push_back(strf("{}, shrunk with {}.", counted(results.failures.size(), "failure"),
                             counted(results.shrinkingCompiles, "more compile")));
  }
  return sentences;
}

std::vector<ListedBranch> branchesWith(const CoverResults& results, Coverage coverage) {
  std::vector<ListedBranch> branches;
  for (const CoveredFile& file : results.files) {
    for (const CoveredRegion& region : file.regions) {
      if (region.isBranch() && region.isAsked && region.coverage == coverage)
        branches.push_back({&file, &region});
    }
  }
  return branches;
}

}  // namespace kflags
