#include "kflags/scan/change_traps.h"

#include <charconv>

namespace kflags {
namespace {

std::string trapWord(size_t number) { return strf("[kflags change {}]", number); }

// Follows the #line directives of a text, which may have been put together from several files.
struct Renumbering {
  void follow(const Outline& outline, const Outline::Line& line) {
    const Tokens operands = outline.operandsOf(line);
    if (outline.nameOf(line) != "line" || operands.size() != 2 || !operands[1].isString()) return;
    int next = 0;
    std::from_chars(operands[0].text.begin(), operands[0].text.end(), next);
    shift = next - static_cast<int>(line.number) - 1;
    file = operands[1].text.substr(1, operands[1].text.size() - 2);
  }

  std::string file;
  int shift = 0;
};

}  // namespace

std::string ChangeTraps::addTo(std::string_view text, const std::string& file) {
  const Outline outline = outlineOf(text, Layout::kDrop);
  std::vector<Directive> directives;
  std::vector<const Outline::Line*> lines;
  Renumbering place{file};
  for (const Outline::Line& line : outline.lines) {
    if (line.kind == Outline::Line::Kind::kRenumber) place.follow(outline, line);
    if (std::optional<Directive> one = switchDirective(outline, line, place.file, search_.table)) {
      one->line += place.shift;
      directives.push_back(std::move(*one));
      lines.push_back(&line);
    }
  }
  std::string trapped;
  size_t copied = 0;
  for (size_t i = 0; i < directives.size(); ++i) {
    std::optional<Diagnostic> error = judgeDirective(std::span(directives).subspan(i), search_);
    if (!error) continue;
    const size_t name = outline.tokensOf(*lines[i])[1].offset;
    append(trapped, outline.text.substr(copied, name - copied), "error ", trapWord(errors_.size()),
           " a source may not change a switch: ");
    copied = name;
    errors_.push_back(std::move(*error));
  }
  return joined(trapped, outline.text.substr(copied));
}

std::vector<Diagnostic> sprungTraps(const std::vector<Diagnostic>& errors, std::string_view log) {
  std::vector<Diagnostic> sprung;
  for (size_t number = 0; number < errors.size(); ++number) {
    if (has(log, trapWord(number))) sprung.push_back(errors[number]);
  }
  return sprung;
}

}  // namespace kflags
