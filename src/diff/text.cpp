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

// The start has a kernel's name, and the end often what tells two of a template apart.
std::string shortened(const std::string& name, size_t room) {
  if (name.size() <= room) return name;
  const std::string bare = name.substr(0, name.rfind('('));
  if (bare.size() + 5 <= room) return bare + "(...)";
  size_t head = room * 2 / 3;
  size_t tail = bare.size() - std::min(bare.size() - std::min(head, bare.size()), room - head - 3);
  while (head < bare.size() && continuesCharacter(bare[head])) --head;
  while (tail < bare.size() && continuesCharacter(bare[tail])) ++tail;
  return bare.substr(0, head) + "..." + bare.substr(tail);
}

// Shortens the last column to what the others leave of a line.
Section fitted(Section section) {
  constexpr size_t kUsualWidth = 100;
  constexpr size_t kLeastRoom = 16;
  const size_t width = terminalWidth(Stream::kOut) > 0 ? terminalWidth(Stream::kOut) : kUsualWidth;
  size_t used = 2;
  for (size_t i = 0; i + 1 < section.columns.size(); ++i) {
    size_t widest = section.columns[i].size();
    for (const std::vector<Field>& row : section.rows)
      widest = std::max(widest, row[i].text.size());
    used += widest + 2;
  }
  for (std::vector<Field>& row : section.rows)
    row.back().text = shortened(row.back().text, std::max(width, used + kLeastRoom) - used);
  return section;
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
           tableOf(section.showsColumns ? fitted(section) : section).render(color));
  }
  return sections.empty() ? out + "No difference.\n" : out;
}

}  // namespace kflags
