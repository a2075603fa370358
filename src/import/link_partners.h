// Which units of a build end up in one program or library.
#pragma once

#include "importing.h"

namespace kflags {

class LinkPartners {
 public:
  LinkPartners(const Database& database, MacroReads& reads, Console& console);

  [[nodiscard]] bool knows(const DatabaseUnit* unit) const { return holders_.contains(unit); }

  // Numbers for the targets that have the unit or link it; none if that is not known.
  [[nodiscard]] std::set<size_t> holdersOf(const DatabaseUnit* unit) const {
    return knows(unit) ? holders_.at(unit) : std::set<size_t>();
  }

  // False only if the build's links are known, have both units, and never bring them together.
  [[nodiscard]] bool mayMeet(const DatabaseUnit* a, const DatabaseUnit* b) const;

 private:
  std::map<const DatabaseUnit*, std::set<size_t>> holders_;  // The targets that have or link each.
};

}  // namespace kflags
