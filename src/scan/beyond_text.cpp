#include "kflags/scan/beyond_text.h"

#include <unordered_set>

#include "marked_lines.h"

namespace kflags {
namespace {

using CodeLine = Outline::Line;

// A compiler that warns of misleading indentation also looks at what lies between two lines.
bool isLessIndentedBetween(const Outline& outline, const CodeLine& before, const CodeLine& line) {
  const std::string_view layout = outline.layoutOf(line);
  const std::string_view margin = layout.substr(0, layout.find_first_not_of(" \t"));
  std::string_view gap = outline.gapBetween(before, line);
  while (!gap.empty()) {
    const std::string_view skipped = takeLine(gap);
    if (!trim(skipped).empty() && !skipped.starts_with(margin)) return true;
  }
  return false;
}

void addWordsOfLine(std::string_view line, std::unordered_set<WordId>& words) {
  Lexer lexer(line);
  for (Token token = lexer.next(); token.kind != Token::Kind::kEnd; token = lexer.next()) {
    if (token.isWord()) words.insert(hash64(token.text));
  }
}

struct ListedDirective {
  WordId macro;
  std::string_view text;
  size_t linesBefore;  // Of code.
};

// Adds the words of their definitions to `words`, again and again. False if one of these pastes.
bool addExpansions(const std::vector<ListedDirective>& directives,
                   std::unordered_set<WordId>& words) {
  for (size_t before = 0; before != words.size();) {
    before = words.size();
    for (const ListedDirective& one : directives) {
      if (!words.contains(one.macro)) continue;
      if (has(one.text, "##") || has(one.text, "%:%:")) return false;
      addWordsOfLine(one.text.substr(one.text.find(' ')), words);
    }
  }
  return true;
}

}  // namespace

TextOrigins::TextOrigins(std::string_view text, Encoding encoding) {
  MarkedLines at(text, encoding);
  at.onMarker = [&] {
    if (at.isSystemHeader) systemHeaders.insert(at.file);
  };
  while (at.advance()) {
    if (at.isListedDirective()) continue;
    codeLines[at.file].push_back(at.number);
    turnsOnWarning |=
        trim(at.line).starts_with("#pragma") && has(at.line, "diagnostic") &&
        (has(at.line, " warning") || has(at.line, " error") || has(at.line, " fatal"));
  }
}

Digest layoutOfCode(const Outline& outline, std::span<const int> numbers) {
  if (outline.renumbers || !outline.obstacle.empty() || outline.doubt == Doubt::kAlways)
    return outline.content;
  std::string layout;
  const CodeLine* previous = nullptr;
  const auto isCode = [](const CodeLine& line) { return line.kind == CodeLine::Kind::kCode; };
  for (auto start = outline.lines.begin(); start != outline.lines.end() && !numbers.empty();) {
    const auto end =
        isCode(*start) ? std::find_if_not(start, outline.lines.end(), isCode) : start + 1;
    const auto first = std::lower_bound(numbers.begin(), numbers.end(), int64_t{start->number});
    const bool hasText = first != numbers.end() &&
                         (end == outline.lines.end() || int64_t{*first} < int64_t{end->number});
    // The text of a macro's call is all on its first line.
    const bool isRead = hasText || (isCode(*start) && start->isInCall);
    for (const CodeLine& line : isRead ? std::span(start, end) : std::span<const CodeLine>()) {
      layout +=
          encode(line.number, outline.layoutOf(line), previous != nullptr && previous + 1 == &line,
                 previous != nullptr && isLessIndentedBetween(outline, *previous, line));
      if (line.fallThrough)
        encodeTo(layout,
                 outline.text.substr(*line.fallThrough, line.endOfTokens - *line.fallThrough));
      previous = &line;
    }
    start = end;
  }
  return hashOf(layout);
}

ListedMacros::ListedMacros(std::string_view listing, const GeneratedPaths& generated,
                           const std::vector<Symbol>& symbols, const FileNamer& nameOf) {
  std::vector<ListedDirective> directives;
  std::unordered_set<WordId> words;
  std::unordered_set<WordId> inPragmas;
  size_t lines = 0;
  bool inHeader = false;
  uint64_t file = 0;
  for (MarkedLines at(listing, generated.encoding); at.advance();) {
    if (at.startsFile) {
      inHeader = generated.isHeader(at.file);
      file = hash64(nameOf(at.file));
    }
    if (at.isListedDirective()) {
      const std::string_view rest = at.line.substr(at.line.find(' ') + 1);
      const WordId macro = hash64(rest.substr(0, rest.find_first_of(" (\r")));
      directives.push_back({macro, at.line, lines});
      // A -D has no line of its own.
      const int number = at.file.starts_with('<') ? 0 : at.number;
      uint64_t& hash = definitions[macro];
      hash = hash64(encode(hash, file, number, at.line));
    } else if (!inHeader) {
      ++lines;
      const std::string_view line = trim(at.line);
      addWordsOfLine(line,
                     line.starts_with("#pragma") || has(line, "__pragma") ? inPragmas : words);
    }
  }
  isAnyInPragma =
      std::ranges::any_of(inPragmas, [&](WordId word) { return definitions.contains(word); });
  if (directives.empty() || !addExpansions(directives, inPragmas)) return;
  std::string all;
  for (const ListedDirective& one : directives) {
    if (words.contains(one.macro) || inPragmas.contains(one.macro))
      all += encode(one.text, one.linesBefore);
  }
  for (const Symbol& symbol : symbols) {
    if (inPragmas.contains(hash64(symbol.name))) all += symbol.declaration;
  }
  unexpanded = hashOf(all);
}

}  // namespace kflags
