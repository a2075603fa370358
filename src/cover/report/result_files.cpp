// Writes the results into files.
#include "kflags/project/generated_folder.h"
#include "kflags/support/files.h"
#include "report/file_reports.h"

namespace kflags {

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
