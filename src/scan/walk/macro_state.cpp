#include "walk/macro_state.h"

#include "kflags/support/record.h"

namespace kflags {

MacroState MacroState::definedAs(const MacroParts& definition) {
  MacroState state{.isDefined = Truth::kTrue, .traits = kIsMacro};
  // Definitions that a compiler takes to be the same get the same text.
  for (const Token& token : definition.head) state.text += token.text;
  append(state.text, ' ', spellingOf(definition.body));
  definition.addWords(state.words, state.quotedWords);
  if (definition.pastes()) state.traits |= kPastes;
  if (definition.head.size() == 1 && definition.mayBeHeaderName())
    state.headerNames = {spellingOf(definition.body)};
  int depth = 0;
  for (const Token& token : definition.body) {
    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    if (depth < 0) break;
  }
  if (depth != 0) state.traits |= kUnbalances;
  return state;
}

void MacroState::mergeWith(const MacroState& other) {
  constexpr size_t kMostHeaderNames = 64;
  const auto hasOtherBody = [](const MacroState& state) {
    return (state.traits & kIsMacro) != 0 && state.headerNames.empty();
  };
  const bool hasOnlyNames = !hasOtherBody(*this) && !hasOtherBody(other);
  for (const std::string& name : other.headerNames) addOnce(headerNames, name);
  if (!hasOnlyNames || headerNames.size() > kMostHeaderNames) headerNames.clear();
  traits |= other.traits;
  mayComeFromOutside = mayComeFromOutside || other.mayComeFromOutside;
  text.clear();
  extend(words, other.words);
  extend(quotedWords, other.quotedWords);
}

MacroState MacroState::orElse(const MacroState& other) const {
  MacroState state{Truth::kUnknown, true, digestOf("or else", hash, other.hash),
                   digestOf(place, other.place)};
  state.mergeWith(*this);
  state.mergeWith(other);
  sortUnique(state.words);
  sortUnique(state.quotedWords);
  return state;
}

unsigned MacroState::expand(std::vector<WordId>& out, Quoted quoted) const {
  out.insert(out.end(), words.begin(), words.end());
  if (quoted == Quoted::kFollow) out.insert(out.end(), quotedWords.begin(), quotedWords.end());
  return traits;
}

}  // namespace kflags
