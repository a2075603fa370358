// Gives each switch its variables. Nothing here says which values go together: see space_rules.h.
#pragma once

#include <deque>

#include "kflags/branches/vocabulary.h"
#include "kflags/resolve/trial.h"
#include "space/outcomes.h"

namespace kflags {

// A switch, as the variant has it, or as the values of some targets leave it.
struct Slot {
  const Switch* spec;
  size_t index;         // Of the switch.
  size_t valueSet;      // 0 for the variant's own values.
  bool variesByTarget;  // Some target's `set` changes the switch, or one that it reads.
  Formula isActive = always();
  Formula isSet = {};  // Where a -D gives it its value. False for a switch that no -D reaches.

  // A slot is listed if all its values are known before any source is read. Any other gets its
  // values afterwards, when it is known which numbers the sources compare it with.
  bool isListed = false;
  // Only where it is active. An unknown value stands for all that are not among the others.
  Outcomes values = {};

  [[nodiscard]] bool isFree() const { return valueSet == 0 && !spec->derived; }
};

class SwitchSlots {
 public:
  SwitchSlots(const GivenValues& givenValues, FormulaSolver& solver, Vocabulary& words);

  // The set of values that a target gives, on top of those of its user.
  size_t valuesUnder(size_t outer, const Target& target);

  [[nodiscard]] const Slot& at(size_t index, size_t valueSet) const;
  [[nodiscard]] size_t valueSetCount() const { return assigned_.size(); }
  [[nodiscard]] SwitchOutcomes readerOf(size_t valueSet) const;

  // What the slot has where it is active and not set. The slots that it reads must have values.
  [[nodiscard]] Outcomes unsetValuesOf(const Slot& slot) const;

  // The values that the manifest and the selection name for the switch, its given one first.
  [[nodiscard]] std::vector<Value> knownValuesOf(size_t index) const;

  // Gives the slot a code for these values, and for any other if `hasOthers`.
  void encode(Slot& slot, std::vector<Value> values, bool hasOthers);
  // For a slot whose value follows from others.
  void derive(Slot& slot) const;

  // A new variable, near those of the switch.
  Variable variableFor(size_t index);

  const Manifest& manifest;
  const GivenValues& given;
  std::deque<Slot> all;         // Each after those that it reads.
  std::vector<uint32_t> costs;  // By variable: what a change from the given values costs.

 private:
  struct Reserve {
    Variable next = 0;
    Variable end = 0;
  };

  void reserveVariables();
  void findTargetSwitches();
  void findOptionInputs();
  void addSlot(size_t index, size_t valueSet);
  void listValues(Slot& slot);
  void setCost(Variable variable, uint32_t cost);

  FormulaSolver& solver_;
  Vocabulary& words_;
  std::vector<Reserve> reserves_;  // By switch, like the next three.
  std::vector<bool> variesByTarget_;
  std::vector<bool> decidesOption_;
  std::vector<std::vector<Value>> namedValues_;
  std::vector<std::map<size_t, Value>> assigned_;  // For each set of values, by switch.
  std::map<std::pair<size_t, size_t>, const Slot*> slotOf_;
};

}  // namespace kflags
