// What a macro is, where that depends on the switches.
#pragma once

#include "kflags/scan/outline.h"
#include "space/terms.h"

namespace kflags {

struct MacroMeaning {
  enum class Kind {
    kUntouched,  // No line so far has said anything of it.
    kUndefined,
    kOpaque,  // Defined, but as what is not known.
    kNumber,  // The value of an unlisted switch.
    kTokens,
  };

  Kind kind;
  const Term* number = nullptr;
  std::optional<MacroParts> parts = {};

  [[nodiscard]] bool isDefined() const { return kind >= Kind::kOpaque; }
  [[nodiscard]] bool takesArguments() const { return parts && parts->head.size() > 1; }
};

using Meanings = Cases<const MacroMeaning*>;

inline Formula whereDefined(const Meanings& meanings) {
  Formula defined;
  for (const auto& one : meanings) {
    if (one.value->isDefined()) defined |= one.when;
  }
  return defined;
}

// One meaning, or a choice between two histories. Most macros are never tested, so the choices are
// worked out only on demand.
struct MacroHistory {
  const MacroMeaning* meaning = nullptr;
  Formula test = {};
  const MacroHistory* ifTrue = nullptr;
  const MacroHistory* ifFalse = nullptr;

  [[nodiscard]] const Meanings& meanings() const;
  mutable std::unique_ptr<const Meanings> resolved = {};
};

// Owns histories. Those that were made alike have the same address.
class MacroHistories {
 public:
  // `operands` are those of a #define, and must outlive this object.
  const MacroHistory* defined(Tokens operands);
  const MacroHistory* defined(const std::string& operands);
  const MacroHistory* number(const Term* value);
  const MacroHistory* choice(const Formula& test, const MacroHistory* ifTrue,
                             const MacroHistory* ifFalse);

 private:
  using ChoiceKey = std::tuple<int, const MacroHistory*, const MacroHistory*>;
  struct ChoiceHash {
    size_t operator()(const ChoiceKey& key) const;
  };

  const MacroHistory* plain(MacroMeaning meaning);

  std::deque<MacroMeaning> meanings_;
  std::deque<MacroHistory> plain_;
  std::deque<Outline> texts_;
  std::unordered_map<std::string, const MacroHistory*> bySpelling_;
  std::unordered_map<ChoiceKey, MacroHistory, ChoiceHash> choices_;

 public:
  const MacroHistory* const untouched = plain({MacroMeaning::Kind::kUntouched});
  const MacroHistory* const undefined = plain({MacroMeaning::Kind::kUndefined});
  const MacroHistory* const opaque = plain({MacroMeaning::Kind::kOpaque});
};

}  // namespace kflags
