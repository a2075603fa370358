// Which options compile one line.
#include <charconv>

#include "attempts.h"
#include "mapped_project.h"
#include "option_configs.h"

namespace kflags {
namespace {

// The file is looked for from the current folder, and then from the manifest's.
std::pair<std::string, int> readPlace(const Project& project, const std::string& place) {
  const size_t colon = std::min(place.rfind(':'), place.size());
  const std::string_view digits = std::string_view(place).substr(std::min(colon + 1, place.size()));
  int line = 0;
  if (std::from_chars(digits.begin(), digits.end(), line).ptr != digits.end() || line < 1)
    throw Error(strf("--at is '{}', which names no line", place), "write --at FILE:LINE");
  const std::string name = slashedPath(place.substr(0, colon));
  const std::string path =
      statusOf(name).isFile() ? absolutePath(name) : joinPath(project.folder, name);
  if (!statusOf(path).isFile()) throw Error(strf("--at names {}, which is no file", name));
  const Document file(name, readFile(path));
  const int lines = file.text().empty() ? 0 : file.lineOf(file.text().size() - 1);
  if (line > lines) throw Error(strf("{} has only {}", name, counted(lines, "line")));
  return {realPath(path), line};
}

void findNearestVariant(BranchMap& map, size_t region, const Alternatives& condition,
                        LineAnswer& answer) {
  const auto nearest = map.nearestMeeting(condition.pieces());
  if (!nearest) return;
  answer.args = defineOptions({.defines = map.definesAt(nearest->first)});
  for (size_t unit = 0; unit < map.units.size(); ++unit) {
    if (map.conditionIn(unit, region).holdsAt(nearest->first))
      addOnce(answer.sources, map.units[unit].source);
  }
}

LineAnswer answerFor(const Project& project, const CoverRequest& request, const std::string& path,
                     int line, UnitTrials& trials) {
  LineAnswer answer;
  answer.file = relativePath(path, realPath(project.folder));
  answer.line = line;
  answer.condition = "false";
  answer.reason = "no target reads this file";
  const MappedProject mapped(project, request, {request.selection, false}, trials);
  BranchMap& map = *mapped.map;
  const std::optional<size_t> file = map.findFile(path);
  if (!file) return answer;
  const size_t region = map.regionAt(*file, line);
  const bool isReachable = mapped.regions.reach[region] == Reach::kReachable;
  answer.condition = map.describe(mapped.written[region]);
  answer.reason = mapped.whyUnreached(region);
  findNearestVariant(
      map, region, (isReachable ? mapped.regions.surely : mapped.regions.possibly)[region], answer);
  answer.coverage = coverageOf(mapped.regions.reach[region], isReachable && answer.args.empty());
  return answer;
}

}  // namespace

LineAnswer conditionOfLine(const Project& project, const CoverRequest& request,
                           const std::string& place, Console& console) {
  const std::pair<std::string, int> wanted = readPlace(project, place);
  LineAnswer answer;
  withSolver(project, [&] {
    UnitTrials trials(project, request.build, console);
    answer = answerFor(project, request, wanted.first, wanted.second, trials);
    for (const CoverRequest& asked : requestsForOptionConfigs(project, request)) {
      if (answer.coverage < Coverage::kExcluded) break;
      LineAnswer other;
      Problems().attempt(
          [&] { other = answerFor(project, asked, wanted.first, wanted.second, trials); });
      if (other.coverage >= Coverage::kExcluded) continue;
      answer = std::move(other);
      answer.coverage = std::max(answer.coverage, Coverage::kUncovered);
      answer.args.insert(answer.args.begin(), configOption(asked.selection.configs[0]));
    }
    trials.finish();
  });
  return answer;
}

}  // namespace kflags
