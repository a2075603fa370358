// The results as a tracefile of lcov, in which a line counts as run if it was compiled.
#include "kflags/scan/outline.h"
#include "kflags/support/files.h"
#include "report/file_reports.h"

namespace kflags {
namespace {

// Dead code is left out, as it is from a compiled program.
bool isTraced(const CoveredRegion& region) {
  return region.isAsked && region.coverage != Coverage::kDead;
}

std::string recordOf(const CoveredFile& file) {
  std::string out;
  size_t found = 0;
  size_t hit = 0;
  const auto count = [&](const CoveredRegion& region) {
    ++found;
    hit += region.coverage == Coverage::kCovered ? 1 : 0;
    return region.coverage == Coverage::kCovered ? 1 : 0;
  };
  for (const CoveredRegion& region : file.regions) {
    if (region.isBranch() && isTraced(region))
      out += strf("BRDA:{},0,0,{}\n", region.line, count(region));
  }
  out += strf("BRF:{}\nBRH:{}\n", found, hit);
  found = hit = 0;
  const Outline outline = outlineOf(readFile(file.path), Layout::kDrop);
  const std::vector<size_t> owners =
      regionsByLine(file, outline.lines.empty() ? 0 : outline.lines.back().number);
  for (const Outline::Line& line : outline.lines) {
    const CoveredRegion& region = file.regions[owners[line.number]];
    if (region.hasContent && isTraced(region))
      out += strf("DA:{},{}\n", line.number, count(region));
  }
  return found == 0
             ? ""
             : strf("SF:{}\n{}LF:{}\nLH:{}\nend_of_record\n", oneLine(file.path), out, found, hit);
}

}  // namespace

std::string coverLcov(const CoverResults& results) {
  std::string out = "TN:kflags\n";
  for (const CoveredFile& file : results.files) out += recordOf(file);
  return out;
}

}  // namespace kflags
