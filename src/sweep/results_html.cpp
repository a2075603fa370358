// One page with no script and no outside file: the verdict, a plot for each switch, and the table.
#include "plots.h"
#include "wording.h"

namespace kflags {
namespace {

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --dot: #3b76c4; --best: #d9480f; --rule: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; padding: 0 1rem; max-width: 76rem; }
pre { background: #8881; padding: .7rem; white-space: pre-wrap; }
dl { display: grid; grid-template-columns: max-content 1fr; } dt { font-weight: 600; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(22rem, 1fr)); gap: 1rem; }
figure { margin: 0; } figcaption { font-weight: 600; text-align: center; }
svg text { fill: currentColor; font-size: 11px; } svg line { stroke: var(--rule); }
circle { fill: var(--dot); opacity: .55; } polyline { fill: none; stroke: var(--dot); stroke-width: 1.5; }
circle.best { fill: var(--best); opacity: 1; }
circle.default { stroke: currentColor; stroke-width: 1.5; opacity: 1; }
.table { overflow-x: auto; } table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { border-bottom: 1px solid var(--rule); padding: .15rem .7rem; text-align: right; white-space: nowrap; }
th:last-child, td:last-child { text-align: left; white-space: normal; }
tr.best { color: var(--best); font-weight: 600; } tr.problem { opacity: .6; }
)";

std::string tableHtml(const SweepResults& results) {
  const ResultTable table(results);
  const SweptVariant* winner = results.winner();
  std::string out = "<h2>Variants</h2>\n<div class=\"table\"><table>\n<tr>";
  for (const std::string& column : table.columns)
    append(out, "<th>", escapedMarkup(column), "</th>");
  for (const auto& [variant, cells] : table.rows) {
    append(out, "</tr>\n<tr class=\"",
           variant == winner ? "best" : (variant->problem().empty() ? "" : "problem"), "\">");
    for (const std::string& cell : cells) append(out, "<td>", escapedMarkup(cell), "</td>");
  }
  return out + "</tr>\n</table></div>\n";
}

std::string summaryHtml(const SweepResults& results) {
  std::string out;
  if (const Measuring& measuring = results.measuring; !measuring.command.empty()) {
    append(out, "<p>", escapedMarkup(verdictOf(results)), "</p>\n");
    if (results.winner() != nullptr)
      append(out, "<pre>", escapedMarkup("\"best\": " + winningConfig(results)), "</pre>\n");
    out += strf("<p>Each figure is the median of {} of <code>{}</code>, by {}; {} is better.</p>\n",
                counted(measuring.repeats, "run"), escapedMarkup(measuring.command),
                measuring.metric.empty() ? "wall time"
                                         : "<code>" + escapedMarkup(measuring.metric) + "</code>",
                measuring.maximize ? "higher" : "lower");
  }
  out += "<dl>\n";
  for (const auto& [subject, text] : circumstancesOf(results))
    append(out, "<dt>", subject, "</dt><dd>", escapedMarkup(text), "</dd>\n");
  out += "</dl>\n";
  Strings lines;
  const std::string census = results.census.text();
  for (const std::string_view line : split(trim(census), '\n'))
    lines.push_back(escapedMarkup(line));
  return out + "<pre>" + join(lines, "\n") + "</pre>\n";
}

}  // namespace

std::string resultsHtml(const SweepResults& results) {
  return strf(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n<title>Sweep of {0}</title>\n"
      "<style>{1}</style>\n<h1>Sweep of {0}</h1>\n{2}{3}{4}</html>\n",
      escapedMarkup(results.project), kStyle, summaryHtml(results), plotsHtml(results),
      tableHtml(results));
}

}  // namespace kflags
