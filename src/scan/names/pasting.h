// Follows words through macro definitions, and finds the names that `##` may form from them. The
// tier of names and the walk both use this, each with its own idea of which definitions count.
#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "kflags/scan/file_scan.h"

namespace kflags {

// What expanding a word may do. Traits combine with `|`.
enum Trait : uint8_t {
  kIsMacro = 1 << 0,
  kPastes = 1 << 1,
  kMakesPragma = 1 << 2,
  kReadsLine = 1 << 3,
  kUnbalances = 1 << 4,         // Its parentheses are not paired.
  kHasControlKeyword = 1 << 5,  // It has `if`, `else`, `for` or `while`.
};

using WordSet = std::unordered_set<WordId>;

// Appends the words of a word's definitions, and returns the traits of those definitions alone.
using Expand = std::function<unsigned(WordId word, std::vector<WordId>& words)>;

// Adds the words to `reached`, with all that they may expand to. Returns the new words' traits.
unsigned reach(std::vector<WordId> words, WordSet& reached, const Expand& expand);

// The traits of each word and of all that it may expand to. Each word is expanded only once.
class WordTraits {
 public:
  // Like Expand, but the traits may be any bits.
  using ExpandBits = std::function<uint64_t(WordId word, std::vector<WordId>& words)>;

  explicit WordTraits(ExpandBits expand) : expand_(std::move(expand)) {}

  uint64_t of(WordId word);
  void forget(WordId word);  // Its definition has changed.

 private:
  struct Node {
    bool isExpanded = false;
    uint64_t traits = 0;
    std::vector<Node*> users;  // The macros whose bodies have this word.
  };

  ExpandBits expand_;
  std::unordered_map<WordId, Node> nodes_;
};

struct MacroName {
  WordId id;
  std::string_view spelling;
};

// If installed headers name a pasting macro of the project, any of their words may be its argument.
InstalledPastes pastesOfAnyWord(std::vector<WordId> words, std::vector<WordId> quotedWords);

// The words that may meet in `##`: those of some macro calls, and all that they may expand to.
class PastedWords {
 public:
  // `calls` has the words of each call in their order, and then a zero.
  PastedWords(std::vector<WordId> calls, const Expand& expand) : sequences_(calls) {
    addPieces(std::move(calls), expand);
  }

  // For the calls of installed headers, to which the project's macros (`own`) may add words.
  // `pastes` must outlive the result.
  PastedWords(const InstalledPastes& pastes, const std::vector<MacroName>& own,
              const std::function<std::vector<MacroName>()>& allNames, const Expand& expand);

  [[nodiscard]] bool canJoin(std::string_view name) const;  // From two or more pieces.
  // The variables of a large library spell words such as `__DATE__` or `incbin` letter by letter.
  // This is true only for two pieces, three that are no single letters, or pieces that stand in
  // their order in one place.
  [[nodiscard]] bool plausiblyJoins(std::string_view name) const;
  [[nodiscard]] bool canForm(std::string_view name) const {
    return pieces.contains(hash64(name)) || canJoin(name);
  }

  // A pasted name may be a macro's, whose body brings more pieces. Returns the names that can be
  // joined from two or more pieces in the end.
  std::vector<WordId> addJoined(std::vector<MacroName> names, const Expand& expand);

  WordSet pieces;

 private:
  void addPieces(std::vector<WordId> words, const Expand& expand);
  [[nodiscard]] bool isSpelledInOrder(std::string_view name) const;

  std::vector<WordId> sequences_;  // The calls and the macros' bodies, with a zero between any two.
  WordSet macros_;                 // The pieces that expand to other words, or paste.
  const InstalledPastes* installed_ = nullptr;
  WordSet fromOwnMacros_;
};

}  // namespace kflags
