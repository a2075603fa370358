#include "kflags/scan/beyond_text.h"

#include <unordered_set>

#include "kflags/support/files.h"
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

// Those of each stretch between two directives that has one of these numbers, and each such pragma.
std::vector<const CodeLine*> linesWithText(const Outline& outline, std::span<const int> numbers) {
  std::vector<const CodeLine*> found;
  const auto isCode = [](const CodeLine& line) { return line.kind == CodeLine::Kind::kCode; };
  for (auto start = outline.lines.begin(); start != outline.lines.end() && !numbers.empty();) {
    const auto end =
        isCode(*start) ? std::find_if_not(start, outline.lines.end(), isCode) : start + 1;
    const auto first = std::lower_bound(numbers.begin(), numbers.end(), int64_t{start->number});
    const bool hasText = first != numbers.end() &&
                         (end == outline.lines.end() || int64_t{*first} < int64_t{end->number});
    // The text of a macro's call is all on its first line.
    if (hasText || (isCode(*start) && start->isInCall)) {
      for (const CodeLine& line : std::span(start, end)) found.push_back(&line);
    }
    start = end;
  }
  return found;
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
  size_t linesBefore;     // Of code.
  bool silencesWarnings;  // It is in a system header, or defines its macro as nothing.
};

// Adds the words of their definitions to `words`, again and again. False if one of these pastes.
bool addExpansions(const std::vector<ListedDirective>& directives,
                   std::unordered_set<WordId>& words) {
  std::vector<bool> isAdded(directives.size());
  bool pastes = false;
  for (size_t before = 0; before != words.size();) {
    before = words.size();
    for (size_t i = 0; i < directives.size(); ++i) {
      const ListedDirective& one = directives[i];
      if (isAdded[i] || !words.contains(one.macro)) continue;
      isAdded[i] = true;
      pastes = pastes || has(one.text, "##") || has(one.text, "%:%:");
      addWordsOfLine(one.text.substr(one.text.find(' ')), words);
    }
  }
  return !pastes;
}

}  // namespace

TextOrigins::TextOrigins(std::string_view text, const GeneratedPaths& generated) {
  MarkedLines at(text, generated.encoding);
  at.onMarker = [&] {
    // GCC names its working folder in a marker that ends so.
    if (!at.file.ends_with("//") && !pathWithinAny(at.file, generated.folders))
      files.emplace(at.spelling, at.isSystemHeader);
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
  for (const CodeLine* line : linesWithText(outline, numbers)) {
    layout +=
        encode(line->number, outline.layoutOf(*line), previous != nullptr && previous + 1 == line,
               previous != nullptr && isLessIndentedBetween(outline, *previous, *line));
    if (line->fallThrough)
      encodeTo(layout,
               outline.text.substr(*line->fallThrough, line->endOfTokens - *line->fallThrough));
    previous = line;
  }
  return hashOf(layout);
}

void addWordsOfCode(const Outline& outline, std::span<const int> numbers,
                    std::vector<WordId>& words) {
  std::vector<WordId> quoted;
  for (const CodeLine* line : linesWithText(outline, numbers))
    addWordsOf(outline.tokensOf(*line), words, quoted);
}

ListedMacros::ListedMacros(std::string_view listing, const GeneratedPaths& generated,
                           const std::vector<Symbol>& symbols, const FileNamer& nameOf,
                           const std::vector<WordId>& codeWords) {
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
      const bool isEmpty = at.line.starts_with("#define") && !has(trim(rest), " ");
      directives.push_back({macro, at.line, lines, at.isSystemHeader || isEmpty});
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
  std::unordered_set<WordId> reached(codeWords.begin(), codeWords.end());
  addExpansions(directives, reached);
  std::string all;
  for (const ListedDirective& one : directives) {
    if (words.contains(one.macro) || inPragmas.contains(one.macro) ||
        (one.silencesWarnings && reached.contains(one.macro)))
      all += encode(one.text, one.linesBefore);
  }
  for (const Symbol& symbol : symbols) {
    if (inPragmas.contains(hash64(symbol.name))) all += symbol.declaration;
  }
  unexpanded = hashOf(all);
}

}  // namespace kflags
