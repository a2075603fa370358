// A difference in words, in a form that the cache can keep. Nothing has been silenced yet.
#pragma once

#include "kflags/layout/layouts.h"
#include "kflags/support/record.h"

namespace kflags {

// A line of a source, with what there is to say of it.
struct AnnotatedLine {
  std::string file;  // Absolute. Empty if the text is about no line.
  uint32_t line = 0;
  std::string word = {};  // To underline.
  std::string text = {};

  static auto fields(auto& self) { return std::tie(self.file, self.line, self.word, self.text); }
};

struct LayoutDifference {
  std::string code;
  // Equal for the differences that one change would mend. Only the first of those is shown.
  std::string origin;
  bool crosses = false;
  Strings names = {};  // The type or constant, and then the classes in it down to the one at fault.
  AnnotatedLine message = {};
  Strings table = {};
  std::vector<AnnotatedLine> notes = {};
  std::string help = {};
  std::vector<AnnotatedLine> declarations = {};  // A `kflags-ignore` at any of these silences it.
  std::vector<SideSummary> sides = {};
  std::string through = {};
  std::string cause = {};

  static auto fields(auto& self) {
    return std::tie(self.code, self.origin, self.crosses, self.names, self.message, self.table,
                    self.notes, self.help, self.declarations, self.sides, self.through, self.cause);
  }
};

// All that a comparison has found.
struct LayoutVerdict {
  std::vector<LayoutDifference> differences;
  std::vector<LayoutGap> gaps;  // Other than units.
  uint64_t crossings = 0;

  static auto fields(auto& self) { return std::tie(self.differences, self.gaps, self.crossings); }
};

}  // namespace kflags
