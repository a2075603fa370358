// What is known of one macro at one point of a unit, in all passes at once.
#pragma once

#include "names/pasting.h"

namespace kflags {

enum class Truth : uint8_t { kFalse, kTrue, kUnknown };

// Whether to follow the words within a macro's strings, which only a pragma expands.
enum class Quoted { kSkip, kFollow };

struct MacroState {
  static MacroState definedAs(const MacroParts& definition);

  // Takes in what another state may expand to. Neither definition is then sure.
  void mergeWith(const MacroState& other);

  // A state that is this one, the other one, or one from outside the project. The trace has to show
  // all that decides which.
  [[nodiscard]] MacroState orElse(const MacroState& other) const;

  // Appends the words of its definitions, and returns their traits.
  unsigned expand(std::vector<WordId>& out, Quoted quoted) const;

  Truth isDefined = Truth::kFalse;
  bool mayComeFromOutside = false;  // The compiler or an installed header may define it.
  Digest hash = {};                 // Zero until the project changes the macro.
  Digest place = {};                // Covers where the project defines it.
  std::string text = {};  // What follows `#define`, if the macro surely has that definition.

  // Of every definition that it may have, other than one from outside the project.
  unsigned traits = 0;
  std::vector<WordId> words = {};
  std::vector<WordId> quotedWords = {};
  Strings headerNames = {};  // Their bodies, if each is a "name" or a <name>.

  static auto fields(auto& self) {
    return std::tie(self.isDefined, self.mayComeFromOutside, self.hash, self.place, self.text,
                    self.traits, self.words, self.quotedWords, self.headerNames);
  }
};

}  // namespace kflags
