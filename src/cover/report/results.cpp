// Sums of the results, and the files that they are written to.
#include "kflags/project/generated_folder.h"
#include "kflags/support/files.h"
#include "report/wording.h"

namespace kflags {

void BranchCounts::add(const CoveredFile& file) {
  for (const CoveredRegion& region : file.regions) {
    if (!region.isBranch() || !region.isAsked) continue;
    ++total;
    ++each[static_cast<size_t>(region.coverage)];
  }
}

BranchCounts CoverResults::counts() const {
  BranchCounts sum;
  for (const CoveredFile& file : files) sum.add(file);
  return sum;
}

size_t CoverResults::compileCount() const {
  size_t count = 0;
  for (const CoveringVariant& variant : variants) count += variant.sources.size();
  return count;
}

size_t CoverResults::changedLineCount(std::optional<Coverage> coverage) const {
  size_t count = 0;
  for (const ChangedLines& one : changed)
    count += !coverage || one.coverage == coverage ? one.lines.size() : 0;
  return count;
}

void CoverFiles::check() const {
  if (!lcov.empty())
    refuseForeignFile(lcov, "--lcov", [](const std::string& opening) {
      return opening.starts_with("TN:kflags\n");
    });
  if (folder.empty()) return;
  refuseForeignFile(joinPath(folder, "report.html"), "--results", [](const std::string& opening) {
    return opening.starts_with("<!doctype html>") && has(opening, "\n<title>Branches of ");
  });
  refuseForeignFile(joinPath(folder, "results.json"), "--results", [](std::string opening) {
    std::erase_if(opening, isSpace);
    return opening.starts_with(R"({"version":)") && has(opening, R"(,"branches":{"total":)");
  });
}

void CoverFiles::write(const CoverResults& results) const {
  check();
  if (!lcov.empty()) writeFile(lcov, coverLcov(results));
  if (folder.empty()) return;
  writeFile(joinPath(folder, "report.html"), coverHtml(results));
  writeFile(joinPath(folder, "results.json"), coverJson(results));
}

}  // namespace kflags
