// Standard output and standard error.
#pragma once

#include <mutex>

#include "kflags/support/diagnostics.h"

namespace kflags {

enum class Stream { kOut = 1, kErr = 2 };

// The width of the terminal behind the stream; 0 if there is no terminal that can redraw a line.
size_t terminalWidth(Stream stream);

// Throws an Error if standard output cannot be written; a broken standard error is ignored.
void writeTo(Stream stream, std::string_view text);

// Progress and diagnostics, on standard error. Safe on any thread: no two messages mix.
class Console {
 public:
  Console(ErrorFormat format, Color color);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only a write to standard output throws.
  ~Console() { endProgress(); }

  void report(const Diagnostic& diagnostic);
  void print(std::string_view text);

  // On a terminal this replaces the previous progress line; elsewhere it is a line of its own.
  void progress(std::string_view line);
  void endProgress();

  [[nodiscard]] ErrorFormat format() const { return format_; }
  [[nodiscard]] Color color() const { return color_; }

 private:
  ErrorFormat format_;
  Color color_;
  std::mutex mutex_;
  std::string shown_;  // The progress line that is on the terminal.
};

// Rows of cells, printed in aligned columns.
class Table {
 public:
  struct Cell {
    Cell(std::string_view content, Style look = Style::kPlain);
    Cell(const std::string& content) : Cell(std::string_view(content)) {}
    Cell(const char* content) : Cell(std::string_view(content)) {}

    std::string text;
    Style style;
  };

  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] std::string render(Color color, std::string_view indent = "  ") const;

  // A blank line, the title and the rows; nothing if there are no rows.
  [[nodiscard]] std::string titled(std::string_view title, Color color) const;

 private:
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace kflags
