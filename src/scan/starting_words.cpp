#include "starting_words.h"

#include <array>

namespace kflags {
namespace {

// Macros that are built into a preprocessor, which lists none of them.
constexpr std::array kBuiltInPrefixes = {"__has_",        "__is_",
                                         "__building_",   "__builtin_",
                                         "__FILE",        "__LINE__",
                                         "__COUNTER",     "__DATE__",
                                         "__TIME",        "__BASE_FILE__",
                                         "_Pragma",       "__pragma",
                                         "__identifier",  "__INCLUDE_LEVEL__",
                                         "__MODULE__",    "__VA_",
                                         "__STDC_EMBED_", "__FLT_EVAL_METHOD"};

bool looksLikeGuard(std::string_view name) {
  const std::string plain = lowered(name.substr(0, name.find_last_not_of('_') + 1));
  constexpr std::array kEndings = {"_h", "_hh", "_hpp", "_hxx", "_cuh", "_cu", "_inl", "_included"};
  return std::ranges::any_of(kEndings, [&](const char* end) { return plain.ends_with(end); });
}

}  // namespace

bool mayBeBuiltIn(std::string_view name) {
  const auto startsIt = [&](const char* prefix) { return name.starts_with(prefix); };
  return name.starts_with('_') && std::ranges::any_of(kBuiltInPrefixes, startsIt);
}

StartingWords::StartingWords(const WalkSettings& settings, const SymbolTable& symbols)
    : unsurePrefixes_(settings.unsurePrefixes) {
  for (const Symbol& symbol : symbols.symbols()) {
    Word& word = add(symbol.name);
    word.isSymbol = true;
    if (!symbol.declaration.empty())
      word.declaration = hashPair(hash64(symbol.name), hash64(symbol.declaration));
  }
  for (const auto& text : outlineOf(settings.sureMacros).macros) {
    const bool isSure = !hasUnsurePrefix(text->spelling);
    add(text->spelling).macro = std::make_shared<MacroState>(
        MacroState{isSure ? Truth::kTrue : Truth::kUnknown, {text}, !isSure});
  }
  for (const auto& text : outlineOf(settings.unsureMacros).macros) {
    MacroStatePtr& known = add(text->spelling).macro;
    MacroState state{Truth::kUnknown, {text}, true};
    if (known) extend(state.texts, known->texts);
    known = std::make_shared<MacroState>(std::move(state));
  }
  add("__LINE__").traits = kReadsLine;
  add("_Pragma").traits = kMakesPragma;
  add("__pragma").traits = kMakesPragma;
}

StartingWords::Word& StartingWords::add(const std::string& spelling) {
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
