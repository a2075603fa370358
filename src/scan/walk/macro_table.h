// What is known of every macro at one point of a unit, and the log of changes that led there.
#pragma once

#include <deque>

#include "walk/starting_words.h"

namespace kflags {

// Counts the lines so far that may read a macro which they do not name. What such a line reads is
// worked out at the end of the unit, and these counts tell which changes came before it.
struct ReaderCounts {
  uint32_t pasteCount = 0;    // Lines that may paste.
  uint32_t includeCount = 0;  // Includes of installed headers.
};

struct MacroChange {
  WordId name;
  // The walk keeps other state, such as that of `#pragma once`, under spellings that have a space.
  std::string spelling;
  MacroState state;
  ReaderCounts readers;

  static auto fields(auto& self) {
    return std::tie(self.name, self.spelling, self.state, self.readers);
  }
};

class MacroTable {
 public:
  struct Undo {
    const MacroChange* change;
    const MacroState* before;
  };

  MacroTable(const StartingWords& startingWords, const InstalledWords& installedWords)
      : starting(startingWords), installed(installedWords) {}

  [[nodiscard]] const MacroState& lookUp(std::string_view spelling) const;
  [[nodiscard]] const MacroChange* find(WordId name) const;  // The latest; null if there is none.
  [[nodiscard]] const std::vector<const MacroChange*>& log() const { return log_; }

  void set(std::string_view spelling, MacroState state);
  void apply(const MacroChange& change);  // The change must outlive the table.
  void undefine(std::string_view spelling);

  // For `#pragma push_macro` and `pop_macro`. Once passes may differ in the depth of a macro's
  // stack, a pop may bring back any state that was pushed.
  void push(const std::string& spelling);
  void pop(const std::string& spelling);
  void mayPush(WordId name);
  void mayPop(WordId name);
  // All states of the macro that were pushed, merged. Null if there are none.
  [[nodiscard]] const MacroChange* pushedStates(WordId name) const;

  // For `#pragma GCC target` and its kin, which change some of the compiler's macros.
  void changeTarget();
  [[nodiscard]] bool mayHaveTarget() const;

  // An installed header has been read, and may have changed macros of the project.
  void invalidateAfterInstalledHeader();

  // Each appends the words of a macro's body, and returns its traits. The first goes by the macros
  // as they are now, the second by those from outside the project.
  unsigned expand(WordId word, std::vector<WordId>& words, Quoted quoted);
  unsigned expandFromOutside(WordId word, std::vector<WordId>& words) const;

  const StartingWords& starting;
  const InstalledWords& installed;
  ReaderCounts readers;
  size_t steps = 0;  // Of work, so far.

  // For Branches: the changes within the undecided conditionals that are open.
  size_t openBranches = 0;
  std::vector<Undo> undos;

 private:
  [[nodiscard]] const MacroState& startingState(WordId name, std::string_view spelling) const;
  [[nodiscard]] bool installedHeaderMayChange(WordId name, std::string_view spelling) const;
  [[nodiscard]] std::optional<size_t> stackDepth(WordId name) const;
  void setStackDepth(WordId name, std::optional<size_t> depth);
  void notePushedState(WordId name);

  std::deque<MacroChange> ownChanges_;
  std::vector<const MacroChange*> log_;
  std::unordered_map<WordId, const MacroChange*> latest_;
};

}  // namespace kflags
