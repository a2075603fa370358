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

// Empty unless the line is one whole #define, which cannot ask where a function is called from.
std::string_view nameOfPlainDefinition(std::string_view line) {
  constexpr std::string_view kStart = "#define _";
  const auto isPlain = [](char c) {
    return isWordChar(c) || c == ' ' || c == '.' || c == '+' || c == '-' || c == '(' || c == ')';
  };
  if (!line.starts_with(kStart) || !std::all_of(line.begin() + 1, line.end(), isPlain) ||
      has(line, "source_location") || has(line, "__builtin_")) {
    return {};
  }
  line.remove_prefix(kStart.size() - 1);
  return {line.begin(), std::find_if_not(line.begin(), line.end(), isWordChar)};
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
  std::string others;
  for (std::string_view rest = settings.sureMacros; !rest.empty();) {
    const std::string_view line = takeLine(rest);
    const std::string_view name = nameOfPlainDefinition(line);
    if (name.empty()) {
      append(others, line, '\n');
    } else {
      add(name).line = line;
    }
  }
  const Outline sure = outlineOf(others);
  const Outline unsure = outlineOf(settings.unsureMacros);
  asksForCallersLine_ = sure.asksForCallersLine || unsure.asksForCallersLine;
  for (const auto& text : sure.macros) add(text->spelling).macro = sureState(text);
  for (const auto& text : unsure.macros) {
    Word& word = add(text->spelling);
    MacroState state{Truth::kUnknown, {text}, true};
    if (word.isMacro()) extend(state.texts, stateOf(word)->texts);
    word.macro = std::make_shared<MacroState>(std::move(state));
  }
  add("__LINE__").traits = kReadsLine;
  add("_Pragma").traits = kMakesPragma;
  add("__pragma").traits = kMakesPragma;
}

MacroStatePtr StartingWords::sureState(const std::shared_ptr<const MacroText>& text) const {
  const bool isSure = !hasUnsurePrefix(text->spelling);
  return std::make_shared<MacroState>(
      MacroState{isSure ? Truth::kTrue : Truth::kUnknown, {text}, !isSure});
}

const MacroStatePtr& StartingWords::stateOf(const Word& word) const {
  if (word.line.empty()) return word.macro;
  const std::lock_guard lock(mutex_);
  if (!word.macro) word.macro = sureState(outlineOf(word.line).macros.at(0));
  return word.macro;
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
