// A difference for a pull request, in GitHub's Markdown. No text of the user's becomes markup.
#include "kflags/support/markdown.h"
#include "sections.h"

namespace kflags {
namespace {

std::string cell(const Field& field) {
  // Prose holds expressions and file names, in which GitHub would also find mentions and links.
  const bool plain =
      !field.isCode && !has(field.text, "://") && !has(field.text, "@") && !has(field.text, "#");
  if (!plain) return markdownCodeCell(field.text);
  return replaceAll(backslashed(oneLine(field.text), "\\`*_[]<>|&~$!"), "-\\>", "→");
}

std::string markdownOfSections(const Strings& labels, std::string_view between,
                               const std::vector<Section>& sections) {
  Strings codes;
  for (const std::string& label : labels) codes.push_back(markdownCode(label));
  std::string out = strf("### kflags: {}\n", join(codes, between));
  for (const Section& section : sections) {
    if (!section.title.empty())
      append(out, "\n**", section.title, "**", section.subject.empty() ? "" : " ",
             markdownCode(section.subject), "\n");
    if (section.rows.empty()) continue;
    out += "\n|";
    for (const std::string& column : section.columns) append(out, ' ', cell(prose(column)), " |");
    out += "\n|";
    for (size_t i = 0; i < section.columns.size(); ++i) out += "---|";
    for (const std::vector<Field>& row : section.rows) {
      out += "\n|";
      for (const Field& field : row) append(out, ' ', cell(field), " |");
    }
    out += '\n';
  }
  return sections.empty() ? out + "\nNo difference.\n" : out;
}

}  // namespace

std::string diffMarkdown(const Difference& difference) {
  return markdownOfSections({difference.a.label, difference.b.label}, " → ",
                            sectionsOf(difference));
}

std::string diffMarkdown(const Comparison& comparison) {
  return markdownOfSections(comparison.labels,
                            comparison.form == Comparison::Form::kTable ? ", " : " → ",
                            sectionsOf(comparison));
}

}  // namespace kflags
