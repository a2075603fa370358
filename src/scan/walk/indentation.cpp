#include "walk/indentation.h"

#include "kflags/support/record.h"

namespace kflags {
namespace {

using Line = Outline::Line;

bool hasGuardWithoutBraces(Tokens tokens) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is("if") && !tokens[i].is("else") && !tokens[i].is("for") &&
        !tokens[i].is("while"))
      continue;
    size_t body = i + 1;
    for (int depth = 0; body < tokens.size() && (depth > 0 || tokens[body].is("(")); ++body)
      depth += tokens[body].is("(") ? 1 : tokens[body].is(")") ? -1 : 0;
    if (body == tokens.size() || !tokens[body].is("{")) return true;
  }
  return false;
}

std::string_view indentationOf(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t"));
}

}  // namespace

std::string IndentationWatch::visibleAt(const Outline& outline, const Line& line,
                                        bool hasGuardInMacro) {
  const Tokens tokens = outline.tokensOf(line);
  const std::string_view layout = outline.layoutOf(line);
  const std::string_view margin = layout.substr(0, tokens[0].offset - line.start);
  const bool hasGuard = hasGuardInMacro || hasGuardWithoutBraces(tokens);
  std::string visible(guardIndentation_ || hasGuard ? layout : margin);
  if (guardIndentation_) {
    // clang is silent after any directive, and GCC after any line that is indented less.
    Strings between = {previous_ + 1 != &line ? "directive" : "no directive"};
    for (std::string_view rest = outline.gapBetween(*previous_, line); !rest.empty();) {
      const std::string_view skipped = takeLine(rest);
      if (!trim(skipped).empty() && !skipped.starts_with(margin))
        between.emplace_back(indentationOf(skipped));
    }
    sortUnique(between);
    visible += encode(between);
    if (!line.isInCall && braces_ == 0 && guardIndentation_->starts_with(margin))
      guardIndentation_.reset();
  }
  if (!guardIndentation_) braces_ = 0;
  if (hasGuard && (!guardIndentation_ || guardIndentation_->starts_with(indentationOf(layout))))
    guardIndentation_ = indentationOf(layout);
  // A brace that closes before the guard, as in `} else`, is not the body's.
  for (const Token& token : tokens)
    braces_ = token.is("{") ? braces_ + 1 : token.is("}") ? std::max(braces_ - 1, 0) : braces_;
  previous_ = &line;
  return visible;
}

}  // namespace kflags
