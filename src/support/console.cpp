// Prints messages around a progress line, and lays out tables.
#include "kflags/support/console.h"

namespace kflags {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

}  // namespace

Console::Console(ErrorFormat format, Color color) : format_(format), color_(color) {}

void Console::report(const Diagnostic& diagnostic) { print(render(diagnostic, format_, color_)); }

void Console::print(std::string_view text) {
  if (text.empty()) return;
  const std::lock_guard lock(mutex_);
  writeTo(Stream::kErr, strf("{}{}{}{}", shown_.empty() ? "" : kEraseLine, text,
                             text.ends_with('\n') ? "" : "\n", shown_));
}

void Console::progress(std::string_view line) {
  const size_t width = terminalWidth(Stream::kErr);
  if (width == 0) {
    print(oneLine(line));
    return;
  }
  const std::lock_guard lock(mutex_);
  shown_ = oneLine(line.substr(0, width - 1));
  writeTo(Stream::kErr, strf("{}{}", kEraseLine, shown_));
}

void Console::endProgress() {
  const std::lock_guard lock(mutex_);
  if (!shown_.empty()) writeTo(Stream::kErr, kEraseLine);
  shown_.clear();
}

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
