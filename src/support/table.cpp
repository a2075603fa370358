// Lays out rows of cells in aligned columns.
#include "kflags/support/console.h"

namespace kflags {

Table::Cell::Cell(std::string_view content, Style look) : text(oneLine(content)), style(look) {}

std::string Table::titled(std::string_view title, Color color) const {
  return empty() ? "" : strf("\n{}\n{}", paint(title, Style::kBold, color), render(color));
}

std::string Table::render(Color color, std::string_view indent) const {
  constexpr size_t kWidestColumn = 48;  // A longer cell pushes only its own row to the right.
  std::vector<size_t> widths;
  for (const std::vector<Cell>& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      const size_t width = characterCount(row[i].text);
      if (width <= kWidestColumn) widths[i] = std::max(widths[i], width);
    }
  }
  std::string out;
  for (const std::vector<Cell>& row : rows_) {
    out += indent;
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0 && row[i].text.empty()) continue;
      out += paint(row[i].text, row[i].style, color);
      out.append(widths[i] - std::min(widths[i], characterCount(row[i].text)) + 2, ' ');
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

}  // namespace kflags
