// Writes down the lines that a walk passes, with the meaning that their words have there, and
// hashes the result. A macro's state is written when a line first uses it, and again after each
// change.
#pragma once

#include "walk/indentation.h"
#include "walk/macro_table.h"

namespace kflags {

// Thrown where a walk cannot go on.
struct Obstacle {
  std::string text;
  bool isPlaced = false;  // The text starts with the name of its file.
  bool readsOtherFiles = false;

  [[nodiscard]] Fingerprint result() const {
    return {.obstacle = isPlaced ? text : "it " + text, .readsOtherFiles = readsOtherFiles};
  }
};

// Each entry of a trace starts with its kind, so different walks cannot write the same bytes.
enum class Event : uint8_t {
  kEarlier,
  kPart,
  kFile,
  kFileEnd,
  kBranch,
  kBranchEnd,
  kInclude,
  kCode,
  kComment,
  kDirective,
  kDirectiveInCall,
  kMacro,
  kConstant,
  kPlace,
  kContent,
  kSwitch,
  kState
};

// The hashes of a whole unit, or of the part that one #include brings.
struct TraceSummary {
  Digest whole;
  Digest places;
  CertainCode certainCode;
  bool mayChangeSwitch = false;
  std::vector<WordId> pastedWords;  // Of the calls that may paste.
  Digest pastingPlaces;             // Covers where those calls are.

  static auto fields(auto& self) {
    return std::tie(self.whole, self.places, self.certainCode, self.mayChangeSwitch,
                    self.pastedWords, self.pastingPlaces);
  }
};

class Trace {
 public:
  using Line = Outline::Line;

  Trace(MacroTable& table, Detail detail)
      : table_(table), detail_(detail), seenChanges_(table.log().size()) {}
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  // To what decides the object and the exit code, and to what only a message shows.
  void add(Event event, const auto&... values) { write(whole_, event, values...); }
  void addPlace(Event event, const auto&... values) { write(places_, event, values...); }

  // `isCertain` is false within an undecided conditional. `isInCall` covers the including files
  // too.
  void addCode(const Outline& outline, const Line& line, IndentationWatch& indentation,
               bool isInCall, bool isCertain);
  void addText(const Outline& outline, const Line& line);       // A directive that expands nothing.
  void addDirective(const Outline& outline, const Line& line);  // One that may expand its words.
  void addMacro(std::string_view spelling);                     // Its own state, and no more.
  void addPart(const TraceSummary& part);

  // Whether the open parentheses may be those of a macro's call.
  [[nodiscard]] bool isInMacroCall() const { return (call_.traits & kIsMacro) != 0; }
  void endCall() { call_ = Call(); }

  [[nodiscard]] TraceSummary summary() const;

  bool mayChangeSwitch = false;
  uint32_t undecidedCount = 0;  // Of the conditionals so far.

 private:
  // Lines that may be expanded together.
  struct Call {
    unsigned traits = 0;
    // What has not counted yet, since the call was not known to paste, or to read its line.
    std::vector<WordId> words;
    std::string places;
    std::string pastingPlaces;
    // Arguments are expanded by the macros as they are when the call ends, so each macro that
    // changes within the call counts as one of its words.
    std::vector<WordId> changed;
    WordSet inPragma;            // All that a pragma of the call may have.
    size_t pragmaWordCount = 0;  // How many of `words` that set covers.
  };

  static void write(std::string& bytes, Event event, const auto&... values) {
    encodeTo(bytes, event);
    (encodeTo(bytes, values), ...);
  }

  unsigned expandUsed(WordId word, std::vector<WordId>& words);
  void forgetChanged();
  bool continueCall(Call& call, const Outline& outline, const Line& line);

  MacroTable& table_;
  Detail detail_;
  std::string whole_;
  std::string places_;
  std::string pastingPlaces_;
  std::vector<WordId> pastedWords_;
  CertainCode certainCode_;

  Call call_;
  WordTraits used_{
      [this](WordId word, std::vector<WordId>& words) { return expandUsed(word, words); }};
  size_t seenChanges_;                          // Of the table's log, by `used_`.
  std::unordered_map<WordId, Digest> written_;  // The state of each macro, as last written.
};

}  // namespace kflags
