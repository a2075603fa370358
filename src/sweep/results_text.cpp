// A sweep's results for a terminal.
#include "wording.h"

namespace kflags {

std::string resultsText(const SweepResults& results, Color color) {
  const ResultTable content(results, ResultTable::Switches::kColumnEach);
  Table table;
  std::vector<Table::Cell> header;
  for (const std::string& column : content.columns) header.emplace_back(column, Style::kBold);
  table.add(header);
  for (const auto& [variant, cells] : content.rows) {
    std::vector<Table::Cell> row(cells.begin(), cells.end());
    row.back().style = variant->problem().empty() ? Style::kDim : Style::kRed;
    table.add(row);
  }
  std::string out = table.render(color, "");
  if (results.measuring.command.empty()) return out;
  append(out, '\n', verdictOf(results), '\n');
  if (results.winner() != nullptr)
    append(out, "For the manifest's \"configs\":\n  \"best\": ", winningConfig(results), '\n');
  return out;
}

}  // namespace kflags
