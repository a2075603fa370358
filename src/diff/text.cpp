// A difference for a terminal.
#include <utility>

#include "sections.h"

namespace kflags {
namespace {

// Removed and added each get a line, with the sign of a patch.
void addStacked(Table& table, const std::vector<Field>& row) {
  std::string name = row[0].text;
  for (size_t i = 1; i < row.size(); ++i) {
    const std::string sign = !row[i].isCode ? "" : i == 1 ? "- " : "+ ";
    if (!row[i].text.empty())
      table.add({std::exchange(name, ""), {sign + row[i].text, row[i].style}});
  }
}

Table tableOf(const Section& section) {
  Table table;
  if (section.showsColumns && !section.rows.empty()) {
    std::vector<Table::Cell> header;
    for (const std::string& column : section.columns) header.emplace_back(column, Style::kDim);
    table.add(header);
  }
  for (const std::vector<Field>& row : section.rows) {
    if (section.stacked) {
      addStacked(table, row);
      continue;
    }
    std::vector<Table::Cell> cells;
    for (size_t i = 0; i < row.size(); ++i) {
      if (section.columns[i] == "After") cells.emplace_back("->");
      cells.emplace_back(row[i].text, row[i].style);
    }
    table.add(cells);
  }
  return table;
}

}  // namespace

std::string diffText(const Difference& difference, Color color) {
  std::string out = oneLine(strf("{} -> {}", difference.a.label, difference.b.label)) + "\n";
  const std::vector<Section> sections = sectionsOf(difference);
  for (const Section& section : sections) {
    append(out, '\n', paint(section.title, Style::kBold, color), '\n',
           tableOf(section).render(color));
  }
  return sections.empty() ? out + "No difference.\n" : out;
}

}  // namespace kflags
