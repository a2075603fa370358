// The results for a pull request. Users' text is always code, so none of it becomes markup.
#include "kflags/support/markdown.h"

#include <utility>

#include "report/wording.h"

namespace kflags {
namespace {

// GitHub cuts a summary off at 1 MiB, and a comment at 64 KiB.
constexpr size_t kMostRows = 50;

std::string codeTable(std::string_view title, const Strings& columns,
                      const std::vector<Strings>& rows) {
  if (rows.empty()) return {};
  std::string out = strf("\n**{}**\n\n| {} |\n|", title, join(columns, " | "));
  for (size_t i = 0; i < columns.size(); ++i) out += "---|";
  for (const Strings& row : std::span(rows).first(std::min(rows.size(), kMostRows))) {
    out += "\n|";
    for (const std::string& cell : row) append(out, ' ', markdownCodeCell(cell), " |");
  }
  return out +
         (rows.size() > kMostRows ? strf("\n\nAnd {} more.\n", rows.size() - kMostRows) : "\n");
}

std::string failureSection(const CoverFailure& failure) {
  std::string out;
  for (const CoverFailure::Place& place : failure.places) {
    out += strf("{}{}: {}\n", out.empty() ? "\n**Failure** at " : "- Also at ",
                markdownCode(failure.nameOf(place)), markdownCode(place.message));
  }
  out += strf("- To repeat it: {}\n", markdownCode(failure.command));
  if (!failure.constraint.empty())
    out += strf("- To rule it out: {}\n", markdownCode(failure.constraint));
  return out;
}

}  // namespace

std::string coverMarkdown(const CoverResults& results) {
  std::string out =
      strf("### kflags cover{}\n\n{}\n",
           results.revision.empty() ? "" : ": changes since " + markdownCode(results.revision),
           join(summaryOf(results), " "));
  for (const CoverFailure& failure : results.failures) out += failureSection(failure);

  std::vector<Strings> rows;
  for (const ChangedLines& one : results.changed) {
    if (one.coverage != Coverage::kCovered) rows.push_back({rangeText(one), one.reason});
  }
  out += codeTable("Changed lines that are not covered", {"Lines", "Why"}, std::exchange(rows, {}));
  for (const RuledOut& one : results.missing) rows.push_back({one.subject, one.condition});
  out += codeTable("Missing on this machine", {"What", "Needed where"}, std::exchange(rows, {}));
  for (const auto& [file, region] : branchesWith(results, Coverage::kUndecided))
    rows.push_back({placeText(file->name, region->line), region->directive, region->reason});
  out += codeTable("Undecided branches", {"Place", "Branch", "Why"}, std::exchange(rows, {}));

  const bool isForConfigs = results.kind == CoverResults::Kind::kConfigs;
  for (const CoveringVariant& variant : results.variants) {
    rows.push_back({isForConfigs ? variant.name : variantText(variant.args),
                    std::to_string(variant.branches)});
    if (!isForConfigs) rows.back().push_back(std::to_string(variant.sources.size()));
  }
  return out + (isForConfigs
                    ? codeTable("Configurations", {"Name", "Branches"}, rows)
                    : codeTable("Variants", {"Values", "Further branches", "Compiles"}, rows));
}

}  // namespace kflags
