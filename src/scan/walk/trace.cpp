#include "walk/trace.h"

#include <utility>

#include "walk/pragmas.h"

namespace kflags {

unsigned Trace::expandUsed(WordId word, std::vector<WordId>& words) {
  const StartingWords::Word* known = table_.starting.find(word);
  if (known != nullptr && known->isConstant())
    add(Event::kConstant, known->spelling, known->symbol->declaration);
  if (const MacroChange* change = table_.find(word)) {
    const MacroState& state = change->state;
    if (std::exchange(written_[word], state.hash) != state.hash)
      add(Event::kMacro, change->spelling, state.hash);
    if (state.hash != Digest()) addPlace(Event::kMacro, change->spelling, state.place);
  }
  return table_.expand(word, words, Quoted::kSkip);
}

void Trace::forgetChanged() {
  for (; seenChanges_ < table_.log().size(); ++seenChanges_) {
    const WordId name = table_.log()[seenChanges_]->name;
    used_.forget(name);
    call_.inPragma.erase(name);
    if (isInMacroCall()) call_.changed.push_back(name);
  }
}

// Returns whether a macro may hide a guard in the line.
bool Trace::continueCall(Call& call, const Outline& outline, const Line& line) {
  std::vector<WordId> words = std::exchange(call.changed, {});
  addWordsOf(outline.tokensOf(line), words, call.words);
  table_.steps += words.size();
  bool hasGuardInMacro = false;
  for (const WordId word : words) {
    const auto traits = static_cast<unsigned>(used_.of(word));
    call.traits |= traits;
    hasGuardInMacro |= (traits & kIsMacro) != 0 && (traits & (kHasControlKeyword | kPastes)) != 0;
  }
  extend(call.words, std::move(words));
  if ((call.traits & kMakesPragma) != 0) {
    call.traits |= reach(
        {call.words.begin() + static_cast<ptrdiff_t>(call.pragmaWordCount), call.words.end()},
        call.inPragma, [&](WordId word, std::vector<WordId>& more) {
          // The rest of the call may see a definition that the pragma brings back.
          if (const MacroChange* pushed = table_.pushedStates(word)) more.push_back(pushed->name);
          return static_cast<unsigned>(used_.of(word)) | table_.expand(word, more, Quoted::kFollow);
        });
    call.pragmaWordCount = (call.traits & kPastes) != 0 ? 0 : call.words.size();
    applyPragma(call.inPragma, table_);
  }
  if ((call.traits & kUnbalances) != 0) throw Obstacle{"uses a macro with unpaired parentheses"};

  addPlace(Event::kPlace, line.number, outline.layoutOf(line));
  write(call.places, Event::kPlace, line.number, outline.layoutOf(line));
  write(call.pastingPlaces, Event::kPlace, line.number, outline.layoutOf(line));
  if (detail_ >= Detail::kPlaces || (call.traits & kReadsLine) != 0)
    whole_ += std::exchange(call.places, {});
  if ((call.traits & kPastes) != 0) {
    extend(pastedWords_, std::exchange(call.words, {}));
    pastingPlaces_ += std::exchange(call.pastingPlaces, {});
    ++table_.readers.pasteCount;
  }
  return hasGuardInMacro;
}

void Trace::addCode(const Outline& outline, const Line& line, IndentationWatch& indentation,
                    bool isInCall, bool isCertain) {
  constexpr size_t kLargestBuffer = 1 << 16;
  for (std::string* bytes : {&whole_, &places_}) {
    if (bytes->size() > kLargestBuffer) bytes->assign(encode(Event::kEarlier, hashOf(*bytes)));
  }
  const Tokens tokens = outline.tokensOf(line);
  // A directive keeps a macro's name from its arguments.
  const bool isCutOff = tokens[0].is("(") &&
                        (&line == outline.lines.data() || (&line - 1)->kind != Line::Kind::kCode);
  if (!isInCall && !tokens[0].continuesCall) endCall();
  forgetChanged();

  const size_t start = whole_.size();
  const bool hasGuardInMacro = continueCall(call_, outline, line);
  add(Event::kCode, spellingOf(tokens), isCutOff,
      indentation.visibleAt(outline, line, hasGuardInMacro));
  if (isCertain) {
    certainCode_.add({hashPair(line.number, hash64(outline.layoutOf(line))),
                      hash64(std::string_view(whole_).substr(start))});
  }
  if (line.fallThrough)
    add(Event::kComment,
        outline.text.substr(*line.fallThrough, line.endOfTokens - *line.fallThrough));
}

void Trace::addText(const Outline& outline, const Line& line) {
  add(Event::kDirective, spellingOf(outline.tokensOf(line)));
  addPlace(Event::kPlace, line.number, outline.layoutOf(line));
}

void Trace::addDirective(const Outline& outline, const Line& line) {
  add(Event::kDirective, spellingOf(outline.tokensOf(line)));
  forgetChanged();
  Call call;
  continueCall(call, outline, line);
}

void Trace::addMacro(std::string_view spelling) {
  const MacroState& state = table_.lookUp(spelling);
  add(Event::kState, spelling, state.hash);
  addPlace(Event::kMacro, spelling, state.hash != Digest() ? state.place : Digest());
}

void Trace::addPart(const TraceSummary& part) {
  add(Event::kPart, part.whole);
  addPlace(Event::kPart, part.places);
  certainCode_.add(part.certainCode);
  mayChangeSwitch = mayChangeSwitch || part.mayChangeSwitch;
  extend(pastedWords_, part.pastedWords);
  write(pastingPlaces_, Event::kPart, part.pastingPlaces);
}

TraceSummary Trace::summary() const {
  TraceSummary result{hashOf(whole_),  hashOf(places_), certainCode_,
                      mayChangeSwitch, pastedWords_,    hashOf(pastingPlaces_)};
  sortUnique(result.pastedWords);
  return result;
}

}  // namespace kflags
