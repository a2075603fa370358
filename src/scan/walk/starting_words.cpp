#include "walk/starting_words.h"

#include <array>

namespace kflags {
namespace {

// With the parameter and the suffixes of `#define __INT64_C(c) c ## L`.
bool isTypeOrNumber(const Token& token) {
  static const auto kWords =
      split("char short int long signed unsigned double c U L UL LL ULL", ' ');
  return !token.isWord() || token.text.starts_with("__") || token.text.starts_with("_Float") ||
         contains(kWords, token.text);
}

bool looksLikeGuard(std::string_view name) {
  const std::string plain = lowered(name.substr(0, name.find_last_not_of('_') + 1));
  constexpr std::array kEndings = {"_h", "_hh", "_hpp", "_hxx", "_cuh", "_cu", "_inl", "_included"};
  return std::ranges::any_of(kEndings, [&](const char* end) { return plain.ends_with(end); });
}

}  // namespace

bool mayBeBuiltIn(std::string_view name) {
  return name.starts_with('_') &&
         startsWithAny(name,
                       "__has_ __is_ __building_ __builtin_ __FILE __LINE__ __COUNTER __DATE__ "
                       "__TIME __BASE_FILE__ _Pragma __pragma __identifier __INCLUDE_LEVEL__ "
                       "__MODULE__ __VA_ __STDC_EMBED_ __FLT_EVAL_METHOD");
}

bool dependsOnTarget(std::string_view name) {
  return name.starts_with('_') && startsWithAny(name, "__ _ARCH_ _SOFT_") &&
         !looksLikeGuard(name) &&
         !startsWithAny(
             name, "__cplusplus __GNU __clang __linux __unix __APPLE__ __x86_64 __CUDA __NV __HIP");
}

bool mayBeInBuiltInHeader(std::string_view name) {
  return startsWithAny(
      name, "_ cuda CUDA CU_ NV NULL NOMINMAX STD THROW alloca assert offsetof va_ warpSize");
}

StartingWords::StartingWords(const WalkSettings& settings, const SymbolTable& symbols)
    : unsurePrefixes_(settings.unsurePrefixes) {
  for (const Symbol& symbol : symbols.symbols()) add(symbol.name).symbol = &symbol;
  addMacros(settings.certainMacros, Truth::kTrue);
  addMacros(settings.possibleMacros, Truth::kUnknown);
  add("__LINE__").traits = kReadsLine;
  for (const char* keyword : {"_Pragma", "__pragma"}) add(keyword).traits = kMakesPragma;
  for (const char* keyword : {"if", "else", "for", "while"})
    add(keyword).traits = kHasControlKeyword;
}

void StartingWords::addMacros(const std::string& lines, Truth isDefined) {
  const Outline outline = outlineOf(lines, Layout::kDrop);
  for (const Token& token : outline.tokens)
    asksForCallersLine_ |= contains(callersLineWords(), token.word);
  for (const Outline::Line& line : outline.lines) {
    const Tokens operands = outline.operandsOf(line);
    if (line.kind != Outline::Line::Kind::kDefine || operands.empty()) continue;
    MacroState state = MacroState::definedAs(MacroParts(operands));
    Word& word = add(operands[0].text);
    MacroState& known = word.macro;
    if (isDefined == Truth::kUnknown || hasUnsurePrefix(operands[0].text)) {
      state.mergeWith(known);
      state.isDefined = Truth::kUnknown;
      state.mayComeFromOutside = true;
    }
    known = std::move(state);
    word.isTypeOrNumber = word.spelling.starts_with("__") && word.symbol == nullptr &&
                          std::ranges::all_of(operands, isTypeOrNumber);
  }
}

StartingWords::Word& StartingWords::add(std::string_view spelling) {
  Word& word = words_[hash64(spelling)];
  word.spelling = spelling;
  return word;
}

const StartingWords::Word* StartingWords::find(WordId id) const {
  const auto found = words_.find(id);
  return found != words_.end() ? &found->second : nullptr;
}

bool StartingWords::hasUnsurePrefix(std::string_view name) const {
  return std::ranges::any_of(unsurePrefixes_,
                             [&](const std::string& prefix) { return name.starts_with(prefix); });
}

bool StartingWords::mayBePredefined(std::string_view name) const {
  const bool mayBe = hasUnsurePrefix(name) || mayBeBuiltIn(name);
  return mayBe && !name.starts_with("KFLAG") && !looksLikeGuard(name);
}

}  // namespace kflags
