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
th, td { border-bottom: 1px solid var(--rule); padding: .15rem .5rem; vertical-align: top; text-align: right; }
.short { white-space: nowrap; } .prose { text-align: left; overflow-wrap: anywhere; min-width: 7em; } p, pre, dd { overflow-wrap: anywhere; }
tr.best { color: var(--best); font-weight: 600; } tr.problem { opacity: .6; }
)";

// Whether a column for each switch leaves room for the figures on a laptop's screen.
bool switchColumnsFit(const std::vector<Axis>& axes) {
  constexpr size_t kMostCharacters = 40;
  constexpr size_t kPadding = 2;
  size_t width = 0;
  for (const Axis& axis : axes) {
    const size_t longestValue = std::ranges::max(axis.texts, {}, &std::string::size).size();
    width += std::max(axis.spec->name.size(), longestValue) + kPadding;
  }
  return width <= kMostCharacters;
}

std::string tableHtml(const SweepResults& results) {
  const ResultTable table(results, switchColumnsFit(results.axes)
                                       ? ResultTable::Switches::kColumnEach
                                       : ResultTable::Switches::kOneColumn);
  const auto cellsHtml = [&](std::string_view tag, const Strings& cells) {
    std::string row;
    for (size_t i = 0; i < cells.size(); ++i) {
      constexpr size_t kLongestFigure = 12;  // A number stays on one line with its unit.
      const char* attribute = contains(table.proseColumns, i)     ? " class=\"prose\""
                              : cells[i].size() <= kLongestFigure ? " class=\"short\""
                                                                  : "";
      row += strf("<{0}{1}>{2}</{0}>", tag, attribute, escapedMarkup(cells[i]));
    }
    return row;
  };
  const SweptVariant* winner = results.winner();
  std::string out =
      "<h2>Variants</h2>\n<div class=\"table\"><table>\n<tr>" + cellsHtml("th", table.columns);
  for (const auto& [variant, cells] : table.rows) {
    append(out, "</tr>\n<tr class=\"",
           variant == winner ? "best" : (variant->problem().empty() ? "" : "problem"), "\">",
           cellsHtml("td", cells));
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
