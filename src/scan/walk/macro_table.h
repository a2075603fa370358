// What is known of every macro at one point of a unit.
#pragma once

#include "starting_words.h"

namespace kflags {

class MacroTable {
 public:
  struct Change {
    WordId name;
    MacroStatePtr before;
    MacroStatePtr after;
    uint32_t moment;  // What `moment` was.
  };

  // Of a word and of all that it may expand to.
  struct Meaning {
    uint64_t hash = 0;
    unsigned traits = 0;
  };

  MacroTable(const StartingWords& starting, const ToolchainWords& toolchain)
      : starting_(starting), toolchain_(toolchain) {}

  [[nodiscard]] const MacroStatePtr& lookUp(WordId name, std::string_view spelling) const;
  [[nodiscard]] const MacroStatePtr* find(WordId name) const;  // Null if it never changed.
  void define(const std::shared_ptr<const MacroText>& text);
  void undefine(const MacroText& text);
  void mark(WordId name, const std::string& note);  // Defines a macro that no text can name.
  void push(const std::string& spelling);
  bool pop(const std::string& spelling);  // False if what it restores is not known.
  void set(WordId name, const MacroStatePtr& before, const MacroStatePtr& after);

  // Only a header that is built into the compiler can have defined it, and no one has said so.
  [[nodiscard]] bool isUnheardOf(const MacroText& macro) const;

  // A toolchain header has been read, and may have changed some of the macros that it names.
  void yieldToToolchain();
  [[nodiscard]] const std::vector<WordId>& namedByToolchain() const { return exposed_; }

  Meaning meaningOf(WordId word);
  // Likewise for several, with the words in strings too. `reached` gets them all.
  Meaning meaningWithStrings(std::vector<WordId> words, std::unordered_set<WordId>& reached);

  // Adds what the toolchain or the compiler may expand a word to.
  unsigned expandForeign(WordId word, std::vector<WordId>& pending) const;

  [[nodiscard]] const std::vector<Change>& log() const { return log_; }
  [[nodiscard]] const StartingWords& starting() const { return starting_; }
  [[nodiscard]] const ToolchainWords& toolchain() const { return toolchain_; }

  uint32_t moment = 0;  // Counts the lines that paste, to order the changes against them.
  size_t steps = 0;     // Of work, so far.

 private:
  enum class Quoted { kSkip, kFollow };
  Meaning follow(std::vector<WordId> pending, std::unordered_set<WordId>& reached, Quoted quoted);

  const StartingWords& starting_;
  const ToolchainWords& toolchain_;
  std::unordered_map<WordId, MacroStatePtr> states_;
  std::vector<Change> log_;
  std::vector<WordId> exposed_;
  // Each holds for as long as the log has the size that stands beside it.
  std::unordered_map<WordId, std::pair<size_t, Meaning>> meanings_;
};

}  // namespace kflags
