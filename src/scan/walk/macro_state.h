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

  // As an Expand does.
  unsigned expand(std::vector<WordId>& out, Quoted quoted) const;

  Truth isDefined = Truth::kFalse;
  bool mayBeForeign = false;  // It may have a definition from the toolchain.
  Digest hash = {};           // Zero until the project changes the macro.
  Digest place = {};          // Covers where the project defines it.
  std::string text = {};      // What follows `#define`, if the macro surely has that definition.

  // Of every definition that it may have, other than the toolchain's.
  unsigned traits = 0;
  std::vector<WordId> words = {};
  std::vector<WordId> quotedWords = {};

  static auto fields(auto& self) {
    return std::tie(self.isDefined, self.mayBeForeign, self.hash, self.place, self.text,
                    self.traits, self.words, self.quotedWords);
  }
};

}  // namespace kflags
