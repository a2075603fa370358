// The checks of precompilable.h that need a file's own words, as preprocessed text lacks them.
#include "kflags/scan/hidden_reads.h"
#include "kflags/scan/outline.h"
#include "kflags/scan/precompilable.h"

namespace kflags {
namespace {

// How often the word occurs outside comments. A string counts, as it may become a pragma.
ptrdiff_t mentionsOf(std::string_view word, std::string_view bytes) {
  if (!has(bytes, word)) return 0;
  const Outline outline = outlineOf(bytes, Layout::kDrop);
  return std::count_if(outline.tokens.begin(), outline.tokens.end(), [&](const Token& token) {
    return token.is(word) || (token.isString() && has(token.text, word));
  });
}

}  // namespace

std::string obstacleInHeader(std::string_view bytes) {
  for (const char* name : kClockMacros) {
    if (mentionsOf(name, bytes) > 0) return strf("may read {}", name);
  }
  // clang does not keep what was pushed, and GCC would push it again as the unit reads its lines.
  if (mentionsOf("push_macro", bytes) != mentionsOf("pop_macro", bytes))
    return "does not pop as many macros as it pushes";
  return {};
}

bool mayReadPathOfHeader(std::string_view bytes) {
  if (mentionsOf("__builtin_FILE", bytes) + mentionsOf("__builtin_source_location", bytes) > 0)
    return true;
  // clang names a lambda or an unnamed type after its file.
  constexpr std::string_view kFunctionName = "__PRETTY_FUNCTION__";
  if (!has(bytes, kFunctionName)) return false;
  const Outline outline = outlineOf(bytes, Layout::kDrop);
  return std::ranges::any_of(outline.lines, [&](const Outline::Line& line) {
    const Tokens tokens = outline.tokensOf(line);
    const Tokens operands = outline.operandsOf(line);
    const bool definesAssertion = line.kind == Outline::Line::Kind::kDefine && !operands.empty() &&
                                  has(lowered(operands[0].text), "assert");
    return !definesAssertion && std::any_of(tokens.begin(), tokens.end(), [&](const Token& token) {
      return token.is(kFunctionName);
    });
  });
}

}  // namespace kflags
