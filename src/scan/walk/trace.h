// Hashes the lines that a walk passes, with the meaning that their words have there.
#pragma once

#include "macro_table.h"

namespace kflags {

// Ends a walk.
struct Obstacle {
  std::string text;
  bool isPlaced = false;  // The text starts with the name of its file.
  bool readsOtherFiles = false;

  [[nodiscard]] Fingerprint result() const {
    return {.obstacle = isPlaced ? text : "it " + text, .readsOtherFiles = readsOtherFiles};
  }
};

// Throws an Obstacle if a pragma with these words may change macros, or warnings about them.
void refuseOddPragma(const std::unordered_set<WordId>& words);

class Trace {
 public:
  Trace(MacroTable& table, Detail walkDetail, uint64_t seed)
      : detail(walkDetail), whole(seed), table_(table) {}

  void add(uint64_t event) { whole = hashPair(whole, event); }
  void addCode(const Outline& outline, const Outline::Line& line, bool isSure);
  void addDirective(const Outline& outline, const Outline::Line& line);
  void addWords(const std::vector<WordId>& words);  // That a toolchain header may expand.

  // Adds every macro that the lines so far may have pasted together, as it was at each of them.
  void addPasted();

  // A macro's call may go on over any lines, and through any branch of a conditional.
  [[nodiscard]] bool isInCall() const { return depth > 0 || holds > 0; }
  void endCall() { call_ = {}; }

  Detail detail;
  uint64_t whole;
  uint64_t sureCode = 0;
  uint32_t depth = 0;  // Of parentheses.
  uint32_t holds = 0;  // The open conditionals that began within parentheses.

 private:
  // Lines that may be expanded together.
  struct Call {
    std::vector<WordId> words;
    std::vector<WordId> quotedWords;
    uint64_t places = 0;
    unsigned traits = 0;
    size_t logSize = 0;  // Of the table, when the words were last looked up.
  };

  uint64_t continueCall(Call& call, std::span<const WordId> words,
                        std::span<const WordId> quotedWords, uint64_t place);

  MacroTable& table_;
  Call call_;
  std::unordered_set<WordId> pieces_;
  uint64_t pastingPlaces_ = 0;
};

}  // namespace kflags
