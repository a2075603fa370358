// Searches the outlines of files for conditions that name a word.
#include "kflags/lint/testing_lines.h"

namespace kflags {

std::vector<Location> linesThatTest(const std::vector<const SourceFile*>& files,
                                    const Strings& words) {
  constexpr std::array kTests = {"if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "switch"};
  std::vector<Location> lines;
  for (const SourceFile* file : files) {
    if (std::ranges::none_of(words, [&](const std::string& word) { return file->mentions(word); }))
      continue;
    for (const Outline::Line& line : file->outline.lines) {
      bool isTesting = false;
      for (const Token& token : file->outline.tokensOf(line)) {
        isTesting = contains(kTests, token.text) || (isTesting && !token.is("{") && !token.is(";"));
        if (!isTesting || !contains(words, token.text)) continue;
        const Location where = file->document.at(token.offset, token.text.size());
        if (lines.empty() || lines.back().document != where.document ||
            lines.back().line() != where.line())
          lines.push_back(where);
      }
    }
  }
  std::stable_sort(lines.begin(), lines.end(), [](const Location& a, const Location& b) {
    return a.document->name() < b.document->name();
  });
  return lines;
}

}  // namespace kflags
