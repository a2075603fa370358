#include "trace.h"

#include <array>

#include "names/pasting.h"

namespace kflags {

void refuseOddPragma(const std::unordered_set<WordId>& words) {
  // A pragma is odd if it has both words of a pair.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 14> kPairs = {{
      {"push_macro", "push_macro"},
      {"pop_macro", "pop_macro"},
      {"once", "_Pragma"},
      {"once", "__pragma"},
      {"include_alias", "include_alias"},
      {"poison", "poison"},
      {"GCC", "target"},
      {"GCC", "optimize"},
      {"GCC", "pop_options"},
      {"GCC", "reset_options"},
      {"GCC", "dependency"},
      {"clang", "deprecated"},
      {"clang", "final"},
      {"clang", "restrict_expansion"},
  }};
  constexpr std::array kWarnings = {"Wundef", "Wdocumentation", "Weverything", "macros", "macro"};
  const auto has = [&](std::string_view word) { return words.contains(hash64(word)); };
  const bool onlySilences = has("ignored") && !has("warning") && !has("error");
  for (const auto& [first, second] : kPairs) {
    if (has(first) && has(second) && !(first == "clang" && has("diagnostic")))
      throw Obstacle{strf("has a pragma with {}", first == "once" ? first : second)};
  }
  if (has("diagnostic") && !onlySilences && std::ranges::any_of(kWarnings, has))
    throw Obstacle{"turns on warnings about macros or comments"};
}

// Returns what the new words mean, and whatever else the call has come to depend on.
uint64_t Trace::continueCall(Call& call, std::span<const WordId> words,
                             std::span<const WordId> quotedWords, uint64_t place) {
  // Arguments are expanded once the call is complete, by the macros as they are then.
  const size_t first = call.logSize == table_.log().size() ? call.words.size() : 0;
  const bool hasPasted = (call.traits & kPastes) != 0;
  call.logSize = table_.log().size();
  call.words.insert(call.words.end(), words.begin(), words.end());
  call.quotedWords.insert(call.quotedWords.end(), quotedWords.begin(), quotedWords.end());
  call.places = hashPair(call.places, place);
  uint64_t hash = 0;
  for (const WordId word : std::span(call.words).subspan(first)) {
    const MacroTable::Meaning meaning = table_.meaningOf(word);
    hash += meaning.hash;
    call.traits |= meaning.traits;
  }
  table_.steps += call.words.size() - first;
  if ((call.traits & kUnbalances) != 0) throw Obstacle{"uses a macro with unpaired parentheses"};
  if ((call.traits & kMakesPragma) != 0) {
    std::vector<WordId> all = call.words;
    extend(all, call.quotedWords);
    std::unordered_set<WordId> reached;
    const MacroTable::Meaning meaning = table_.meaningWithStrings(std::move(all), reached);
    refuseOddPragma(reached);
    hash = hashPair(hash, meaning.hash);
    call.traits |= meaning.traits;
  }
  if ((call.traits & kPastes) != 0) {
    if (!hasPasted) {
      words = call.words;
      quotedWords = call.quotedWords;
    }
    pieces_.insert(words.begin(), words.end());
    pieces_.insert(quotedWords.begin(), quotedWords.end());
    pastingPlaces_ = hashPair(pastingPlaces_, call.places);
    ++table_.moment;
  }
  const bool placeCounts = detail >= Detail::kPlaces || (call.traits & kReadsLine) != 0;
  return placeCounts ? hashPair(hash, call.places) : hash;
}

void Trace::addCode(const Outline& outline, const Outline::Line& line, bool isSure) {
  if (!isInCall() && !line.startsWithParenthesis) endCall();
  const uint64_t event = hashPair(line.text, continueCall(call_, outline.wordsOf(line),
                                                          outline.quotedWordsOf(line), line.place));
  depth = depth - std::min(depth, line.closes) + line.opens;
  add(event);
  if (isSure) sureCode = hashPair(sureCode, event);
}

void Trace::addDirective(const Outline& outline, const Outline::Line& line) {
  Call call;
  add(hashPair(line.text,
               continueCall(call, outline.wordsOf(line), outline.quotedWordsOf(line), line.place)));
}

void Trace::addWords(const std::vector<WordId>& words) {
  uint64_t hash = 0;
  for (const WordId word : words) {
    const MacroTable::Meaning meaning = table_.meaningOf(word);
    hash += meaning.hash;
    const bool pastesProjectWords = (meaning.traits & kPastes) != 0 && meaning.hash != 0;
    if (pastesProjectWords) pieces_.insert(word);
    if (pastesProjectWords) ++table_.moment;
  }
  add(hash);
}

void Trace::addPasted() {
  if (pieces_.empty()) return;
  std::unordered_multimap<WordId, const MacroText*> texts;  // That each name has ever had.
  for (const MacroTable::Change& change : table_.log()) {
    for (const auto& text : change.after->texts) texts.emplace(change.name, text.get());
  }
  std::vector<WordId> pending(pieces_.begin(), pieces_.end());
  pieces_.clear();
  unsigned traits = 0;
  const auto consider = [&](WordId word, std::string_view spelling) {
    if (!pieces_.contains(word) && canSpell(spelling, pieces_)) pending.push_back(word);
  };
  // A pasted name may be a macro's, which brings in more pieces.
  while (!pending.empty()) {
    while (!pending.empty()) {
      const WordId word = pending.back();
      pending.pop_back();
      if (!pieces_.insert(word).second) continue;
      traits |= table_.expandForeign(word, pending);
      for (auto [text, end] = texts.equal_range(word); text != end; ++text) {
        extend(pending, text->second->words);
        extend(pending, text->second->quotedWords);
        traits |= traitsOf(*text->second);
      }
    }
    for (const auto& [name, text] : texts) consider(name, text->spelling);
    for (const auto& [name, word] : table_.starting().all()) consider(name, word.spelling);
    for (const ToolchainWords::Macro& macro : table_.toolchain().macros())
      consider(macro.name, table_.toolchain().spellingOf(macro));
    table_.steps += texts.size();
  }

  uint64_t declarations = 0;
  for (const WordId piece : pieces_) {
    const StartingWords::Word* word = table_.starting().find(piece);
    if (word != nullptr) declarations += word->declaration;
    if (word != nullptr) traits |= word->traits;
  }
  add(declarations);
  for (const MacroTable::Change& change : table_.log()) {
    if (pieces_.contains(change.name))
      add(hashPair(change.name + change.moment, change.after->hash));
  }
  if ((traits & kUnbalances) != 0) throw Obstacle{"may paste a macro with unpaired parentheses"};
  if ((traits & kMakesPragma) != 0) refuseOddPragma(pieces_);
  if ((traits & kReadsLine) != 0) add(pastingPlaces_);
  pieces_.clear();
  pastingPlaces_ = 0;
}

}  // namespace kflags
