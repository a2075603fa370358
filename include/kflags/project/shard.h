// One of several parts of a list of variants, for one of several machines.
#pragma once

#include "kflags/support/diagnostics.h"

namespace kflags {

struct Shard {
  // Reads a text such as "2/4". An empty text means the whole list.
  static Shard parse(const std::string& text);

  // The parts take turns, so that each gets some of every region of the list.
  [[nodiscard]] bool holds(uint64_t position) const { return position % count == number - 1; }

  uint64_t number = 1;
  uint64_t count = 1;
};

}  // namespace kflags
