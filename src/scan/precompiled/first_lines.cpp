#include "kflags/scan/first_lines.h"

namespace kflags {
namespace {

// Whether the directive means the same in another file, as far as its own tokens tell.
bool canBeMoved(const Outline& source, const Outline::Line& line) {
  using enum Outline::Line::Kind;
  const Tokens operands = source.operandsOf(line);
  switch (line.kind) {
    case kInclude:
      return source.nameOf(line) == "include" && operands.size() == 1 &&
             operands[0].kind == Token::Kind::kHeaderName;
    case kIf:
    case kElif:
      return std::none_of(operands.begin(), operands.end(),
                          [](const Token& token) { return token.is("__LINE__"); });
    default:
      return line.kind == kElse || line.kind == kEndif || line.kind == kDefine ||
             line.kind == kUndefine;
  }
}

}  // namespace

std::vector<FirstLines> firstLinesOf(const Outline& source) {
  using enum Outline::Line::Kind;
  constexpr size_t kMostLengths = 64;
  std::vector<FirstLines> lengths;
  if (!source.obstacle.empty()) return lengths;
  FirstLines lines;
  int depth = 0;
  bool hasNewHeader = false;
  for (const Outline::Line& line : source.lines) {
    if (!canBeMoved(source, line) || lengths.size() == kMostLengths) break;
    append(lines.text, spellingOf(source.tokensOf(line)), '\n');
    lines.lastLine = line.number;
    lines.hasCondition = lines.hasCondition || line.kind == kIf;
    depth += line.kind == kIf ? 1 : line.kind == kEndif ? -1 : 0;
    if (line.kind == kInclude) {
      const std::string_view name = source.operandsOf(line)[0].text;
      if (name.starts_with('"')) lines.quotedNames.emplace_back(name.substr(1, name.size() - 2));
      hasNewHeader = true;
    }
    if (depth > 0 || !hasNewHeader) continue;
    lengths.push_back(lines);
    hasNewHeader = false;
  }
  return lengths;
}

bool hasCertainCode(const Outline& source) {
  using enum Outline::Line::Kind;
  int depth = 0;
  return std::ranges::any_of(source.lines, [&](const Outline::Line& line) {
    depth += line.kind == kIf ? 1 : line.kind == kEndif ? -1 : 0;
    if (depth > 0 || line.kind != kCode || line.isInCall) return false;
    const Token& first = source.tokensOf(line).front();
    return isOneOf(first.text, "{ } int void static namespace using struct class template");
  });
}

}  // namespace kflags
