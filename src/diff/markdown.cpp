// A difference for a pull request, in GitHub's Markdown. No text of the user's becomes markup.
#include "sections.h"

namespace kflags {
namespace {

// Between more backticks than the text has in a row. Inside a table, a bar needs its escape even
// there.
std::string code(std::string_view text) {
  if (text.empty()) return "";
  std::string fence = "`";
  while (has(text, fence)) fence += '`';
  const std::string_view pad = fence.size() > 1 ? " " : "";
  return strf("{0}{1}{2}{1}{0}", fence, pad, oneLine(text));
}

std::string cell(const Field& field) {
  // Prose holds expressions and file names, in which GitHub would also find mentions and links.
  const bool plain =
      !field.isCode && !has(field.text, "://") && !has(field.text, "@") && !has(field.text, "#");
  if (!plain) return replaceAll(code(field.text), "|", "\\|");
  return replaceAll(backslashed(oneLine(field.text), "\\`*_[]<>|&~$!"), "-\\>", "→");
}

}  // namespace

std::string diffMarkdown(const Difference& difference) {
  std::string out =
      strf("### kflags: {} → {}\n", code(difference.a.label), code(difference.b.label));
  const std::vector<Section> sections = sectionsOf(difference);
  for (const Section& section : sections) {
    append(out, "\n**", section.title, "**\n");
    if (section.rows.empty()) continue;
    append(out, "\n| ", join(section.columns, " | "), " |\n|");
    for (size_t i = 0; i < section.columns.size(); ++i) out += "---|";
    for (const std::vector<Field>& row : section.rows) {
      out += "\n|";
      for (const Field& field : row) append(out, ' ', cell(field), " |");
    }
    out += '\n';
  }
  return sections.empty() ? out + "\nNo difference.\n" : out;
}

}  // namespace kflags
