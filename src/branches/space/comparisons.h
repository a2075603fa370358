// Turns the conditions of sources and of the manifest into formulas. A comparison with an unlisted
// switch becomes a variable of its own, which space_rules.h later ties to that switch's values.
#pragma once

#include "space/terms.h"

namespace kflags {

struct NumberComparison {
  // `slot == bound`, or `slot >= bound`. Most comparisons in sources come down to one of these.
  struct Threshold {
    bool isEquality;
    int64_t bound;
  };

  Formula holds;
  std::vector<const Slot*> slots;
  // One of these three says what it compares.
  std::optional<Threshold> threshold = {};
  const Term* term = nullptr;
  const Node* node = nullptr;
  size_t valueSet = 0;  // Of the node.

  // For a comparison of a source.
  [[nodiscard]] bool holdsFor(const std::function<Integer(const Slot&)>& valueOf) const;
};

class Comparisons {
 public:
  Comparisons(SwitchSlots& slots, Vocabulary& words) : slots_(slots), words_(words) {}

  Formula compare(const std::string& operation, const Term* a, const Term* b);

  // True if there is no condition. False where it is an error.
  Formula truthOf(const ExpressionPtr& condition, size_t valueSet);

  Terms terms;
  std::vector<NumberComparison> all;

 private:
  Formula truthOf(const Node& node, size_t valueSet);
  std::optional<Formula> tryThresholds(const std::string& operation, const Term* a, const Term* b);
  Formula threshold(const Slot& slot, NumberComparison::Threshold test);
  Formula variableFor(const std::string& key, NumberComparison comparison, const std::string& text,
                      const std::string& opposite = {});

  SwitchSlots& slots_;
  Vocabulary& words_;
  std::unordered_map<std::string, Formula> known_;
};

}  // namespace kflags
