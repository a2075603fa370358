#include "changed_regions.h"

#include "kflags/project/source_files.h"
#include "kflags/scan/outline.h"

namespace kflags {
namespace {

// Of these lines, those that have more than blanks and comments.
std::vector<int> linesWithTokens(const std::string& path, const LineChanges& change) {
  const Outline outline = outlineOf(readFile(path), Layout::kDrop);
  std::vector<int> lines;
  for (const Outline::Line& line : outline.lines) {
    const auto first = static_cast<int>(line.number);
    const auto more = std::count(outline.text.begin() + line.start,
                                 outline.text.begin() + line.endOfTokens, '\n');
    for (int number = first; number <= first + more; ++number) {
      if (change.isNew || std::ranges::binary_search(change.lines, number)) lines.push_back(number);
    }
  }
  return lines;
}

}  // namespace

ChangedRegions::ChangedRegions(const Project& project, const BranchMap& map,
                               const std::map<std::string, LineChanges>& changes)
    : map_(map), isChanged_(map.regions.size()) {
  std::set<std::string> sources;
  for (const std::string& path : sourcesBelow(project)) sources.insert(realPath(path));
  const std::string folder = realPath(project.folder);
  for (const auto& [path, change] : changes) {
    const std::optional<size_t> file = map.findFile(path);
    if ((!file && !sources.contains(path)) || !linkStatusOf(path).isFile()) continue;
    // An arm that holds only an #error, or only conditionals, is there when its own #if is read.
    const auto mark = [&](int line) {
      size_t region = map.regionAt(file.value_or(0), line);
      while (!map.regions[region].hasContent && map.regions[region].parent != Region::kNone)
        region = map.regions[region].parent;
      isChanged_[region] = true;
      return region;
    };
    for (const int number : linesWithTokens(path, change))
      lines_[relativePath(path, folder)].push_back({number, file ? mark(number) : Region::kNone});
    if (file) std::ranges::for_each(change.deletions, mark);
  }
}

void ChangedRegions::narrow(CoverResults& results) const {
  std::vector<const CoveredRegion*> covered(map_.regions.size());
  for (CoveredFile& file : results.files) {
    size_t index = map_.files[file.regions[0].file].firstRegion;
    for (CoveredRegion& region : file.regions) {
      region.isAsked = isChanged_[index];
      covered[index++] = &region;
    }
  }
  for (const auto& [name, lines] : lines_) {
    for (const auto& [number, region] : lines) {
      const bool isRead = region != Region::kNone;
      const ChangedLines next{name,
                              {number},
                              isRead ? covered[region]->coverage : Coverage::kDead,
                              isRead ? covered[region]->reason : "no target reads this file"};
      addChangedLine(results.changed, next);
    }
  }
}

}  // namespace kflags
