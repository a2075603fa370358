#include "text/layout.h"

#include <array>

#include "kflags/scan/frozen_reads.h"
#include "kflags/scan/walker.h"
#include "kflags/support/keywords.h"

namespace kflags {
namespace {

using Line = Outline::Line;

// Control codes, invalid UTF-8, and the characters that turn the direction of text.
bool hasOddCharacter(std::string_view text) {
  // NOLINTBEGIN(misc-misleading-bidirectional)
  constexpr std::array<std::string_view, 8> kDirectionMarks = {
      "\xe2\x80\x8e", "\xe2\x80\x8f", "\xe2\x80\xaa", "\xe2\x80\xab",
      "\xe2\x80\xac", "\xe2\x80\xad", "\xe2\x80\xae", "\xe2\x81"};
  // NOLINTEND(misc-misleading-bidirectional)
  const auto isPlain = [](char c) { return !isControl(c) || c == '\n' || c == '\r' || c == '\t'; };
  const auto occurs = [&](std::string_view mark) { return has(text, mark); };
  return !std::ranges::all_of(text, isPlain) ||
         (!std::ranges::all_of(text, isAscii) &&
          (!isUtf8(text) || std::ranges::any_of(kDirectionMarks, occurs)));
}

// A comment that is never closed, has `/*` within it, or is continued by a backslash.
bool hasOddComment(std::string_view gap) {
  for (size_t at = gap.find('/'); at != std::string_view::npos && gap.substr(at, 2) == "/*";) {
    const size_t end = gap.find("*/", at + 2);
    if (end == std::string_view::npos || gap.find("/*", at + 2) < end) return true;
    at = gap.find('/', end + 2);
  }
  return has(gap, "\\") && (has(gap, "//") || has(gap, "*\\") || has(gap, "/\\"));
}

bool isUnclosedQuote(const Token& token) {
  const std::string_view text = token.text;
  if (!token.isString() || isWordChar(text[0])) return false;  // The lexer checks a raw string.
  size_t at = 1;
  while (at < text.size() && text[at] != text[0]) at += text[at] == '\\' ? 2 : 1;
  return at >= text.size();
}

// clang -pedantic warns of a macro that hides one.
bool isKeyword(std::string_view word) {
  // Those of C and OpenCL, and the words that C++ reserves only in some places.
  constexpr std::array kOthers = {"final",    "half",     "import", "module",
                                  "override", "restrict", "typeof", "typeof_unqual"};
  return isCxxKeyword(word) || contains(kOthers, word);
}

// What compilers check as they split any active line into tokens.
bool isOddToken(const Token& token, const Token& next) {
  const bool isJoined = !next.endsLine() && !next.followsBlank;
  switch (token.kind) {
    case Token::Kind::kWord:
      return token.text.starts_with("__VA_") || isOperatorName(token.text) ||
             (isJoined && next.isString() && !token.is("L"));
    case Token::Kind::kNumber: return has(token.text, "'");
    case Token::Kind::kString:
      return isWordChar(token.text[0]) || token.is("''") || isUnclosedQuote(token) ||
             (isJoined && next.isWord());
    default:
      return !isAscii(token.text[0]) || has("$@`\\", token.text) || (token.is("<") && next.is(":"));
  }
}

bool isOddDefinition(const MacroParts& macro) {
  const Tokens head = macro.head;
  const Tokens body = macro.body;
  // Anything but `NAME` or `NAME(a, b)` is an error, or is variadic, which old dialects lack.
  if (head.size() == 1 ? !body.empty() && !body[0].followsBlank
                       : !head.back().is(")") || head[head.size() - 2].is(","))
    return true;
  for (size_t i = 2; i + 1 < head.size(); ++i) {
    if (i % 2 == 0 ? std::ranges::count(macro.parameters, head[i].word) != 1 : !head[i].is(","))
      return true;
  }
  for (size_t i = 0; i < body.size(); ++i) {
    const bool isLast = i + 1 == body.size();
    if (body[i].is("##") && (i == 0 || isLast)) return true;
    if (body[i].is("#") && (isLast || !contains(macro.parameters, body[i + 1].word))) return true;
  }
  return false;
}

// Whether a compiler may complain of an active directive, even if nothing uses its result.
bool isOddDirective(const Outline& outline, const Line& line) {
  const Tokens operands = outline.operandsOf(line);
  for (size_t i = 0; i < operands.size(); ++i) {
    const Token& token = operands[i];
    if (isOddToken(token, i + 1 < operands.size() ? operands[i + 1] : Token())) return true;
    // Old dialects lack `long long`. A number in a macro's body is not read until it is used.
    if (line.kind != Line::Kind::kDefine && token.kind == Token::Kind::kNumber &&
        has(lowered(token.text), "ll"))
      return true;
  }
  if (line.kind == Line::Kind::kElse || line.kind == Line::Kind::kEndif) return !operands.empty();
  if (line.kind != Line::Kind::kDefine && line.kind != Line::Kind::kUndefine) return false;
  const std::string_view name = operands.empty() ? "defined" : operands[0].text;
  if (isKeyword(name) || mayBeBuiltIn(name) || name.starts_with("__STDC_") ||
      name.starts_with("__cp"))
    return true;
  return line.kind == Line::Kind::kDefine ? isOddDefinition(MacroParts(operands))
                                          : operands.size() > 1;
}

// Trigraphs outside comments, and blanks between a backslash and the end of its line.
void noteOddSequences(Outline& outline) {
  const std::string& masked = outline.masked;
  for (size_t at = 0; (at = masked.find("??", at)) != std::string::npos; ++at) {
    if (has("=/'()!<>-", masked.substr(at + 2, 1))) outline.oddities += masked.substr(at, 3);
  }
  const std::string_view text = outline.text;
  for (size_t at = 0; (at = text.find('\\', at)) != std::string::npos; ++at) {
    const size_t next = std::min(text.find_first_not_of(" \t\f\v", at + 1), text.size() - 1);
    if (next > at + 1 && (text[next] == '\n' || text[next] == '\r')) outline.oddities += "\\ \n";
  }
  if (!text.empty() && !text.ends_with('\n')) outline.oddities += "no last newline";
  if (text.ends_with("\\\n") || text.ends_with("\\\r\n")) outline.oddities += "last line continued";
}

// clang warns of a header guard that tests one name and defines another.
void noteMismatchedGuard(Outline& outline) {
  if (outline.lines.size() < 2 || outline.nameOf(outline.lines[1]) != "define") return;
  const Tokens test = outline.tokensOf(outline.lines[0]);
  const Tokens defined = outline.operandsOf(outline.lines[1]);
  if (test.size() > 2 && (test[1].is("ifndef") || test[2].is("!")) && !defined.empty() &&
      std::ranges::count(test, defined[0].text, &Token::text) == 0) {
    encodeTo(outline.oddities, spellingOf(test) + spellingOf(defined.first(1)));
  }
}

}  // namespace

bool marksFallThrough(std::string_view gap) {
  const std::string plain = lowered(gap);
  return has(plain, "fall") && has(plain, "thr");
}

void maskGap(Outline& outline, size_t start, size_t end) {
  const std::string_view gap = outline.text.substr(start, end - start);
  // kflags itself reads such a comment, which lets a unit keep a run-time switch's starting value.
  const bool silencesError = has(gap, kFrozenSwitchCode);
  if (silencesError || hasOddComment(gap) || hasOddCharacter(gap)) encodeTo(outline.oddities, gap);
  // Indentation, tabs and wide characters stay, since compilers count columns by them.
  bool isIndentation = true;
  for (char& c : std::span(outline.masked).subspan(start, gap.size())) {
    isIndentation = c == '\n' || (isIndentation && isSpace(c));
    if (!isIndentation && isAscii(c) && !isControl(c)) c = '\1';
  }
}

void finishLayout(Outline& outline) {
  noteOddSequences(outline);
  noteMismatchedGuard(outline);
  for (const Token& token : outline.tokens) {
    if (token.kind == Token::Kind::kNumber && has(token.text, "'")) {
      // To an old dialect, a digit separator opens a quote.
      outline.oddities.append(std::ranges::count(token.text, '\''), '\'') += ' ';
    } else if (token.word != 0) {
      outline.asksForCallersLine |= contains(callersLineWords(), token.word);
    } else if (token.is("\\") || isUnclosedQuote(token) || hasOddCharacter(token.text)) {
      encodeTo(outline.oddities, token.text);
    }
  }
  std::string places;
  for (Line& line : outline.lines) {
    line.isOdd = isOddDirective(outline, line);
    if (line.kind == Line::Kind::kOther) encodeTo(outline.oddities, outline.nameOf(line));
    encodeTo(places, line.number);
    encodeTo(places, outline.layoutOf(line));
  }
  outline.layout = hashOf(places + outline.oddities);
}

}  // namespace kflags
