// What is known of one macro at one point of a unit, in all passes at once.
#pragma once

#include "kflags/scan/outline.h"

namespace kflags {

enum class Truth { kFalse, kTrue, kUnknown };

struct MacroState {
  Truth isDefined = Truth::kFalse;
  std::vector<std::shared_ptr<const MacroText>> texts = {};  // The project's that it may have.
  bool mayBeForeign = false;  // It may have a definition from the toolchain.
  uint64_t hash = 0;          // Zero until the project changes it.
  // Only for the stack of `#pragma push_macro`: its top, and the rest of it.
  std::shared_ptr<const MacroState> saved = {};
  std::shared_ptr<const MacroState> below = {};

  // Null unless it surely has one definition.
  [[nodiscard]] const MacroText* sureText() const {
    return isDefined == Truth::kTrue && !mayBeForeign && texts.size() == 1 ? texts[0].get()
                                                                           : nullptr;
  }
  [[nodiscard]] bool isSurelyUndefined() const { return isDefined == Truth::kFalse; }
};
using MacroStatePtr = std::shared_ptr<const MacroState>;

// Of a macro that no file of the project has changed.
const MacroStatePtr& undefinedState();
const MacroStatePtr& foreignState();

// What expanding a word may do. They combine with `|`.
enum Trait : uint8_t {
  kReadsLine = 1 << 0,
  kPastes = 1 << 1,
  kMakesPragma = 1 << 2,
  kUnbalances = 1 << 3,
  kReadsProject = 1 << 4,  // It reaches a macro of the project.
};

inline unsigned traitsOf(const MacroText& text) {
  return (text.pastes ? kPastes : 0) | (text.isUnbalanced ? kUnbalances : 0);
}

}  // namespace kflags
