// A difference as titled tables, which text and Markdown both show.
#pragma once

#include "kflags/diff/diff.h"

namespace kflags {

struct Field {
  std::string text;
  Style style = Style::kPlain;
  bool isCode = true;  // Rather than prose.
};

struct Section {
  std::string title;
  Strings columns;
  std::vector<std::vector<Field>> rows = {};

  // In text, each cell after the first is long, and gets a line of its own.
  bool stacked = false;
  bool showsColumns = false;  // In text.
};

// Only those that have something to say.
std::vector<Section> sectionsOf(const Difference& difference);

}  // namespace kflags
