// Which rows of a space a sweep takes, and the account of the rest.
#pragma once

#include "kflags/project/shard.h"
#include "kflags/support/json.h"
#include "kflags/sweep/space.h"

namespace kflags {

struct Choice {
  bool pairwise = false;
  unsigned sample = 0;  // If not 0, this many rows at random.
  unsigned seed = 1;
  Shard shard = {};
  std::optional<Row> defaultRow = {};  // A row to take even if a sample or the pairs lack it.
};

// How many rows a space has, and what became of them.
struct Census {
  std::string size;               // In decimal, as it may fit no integer type.
  std::optional<uint64_t> valid;  // Known only if the space was walked.
  std::vector<Drop> drops;
  std::optional<uint64_t> pairs;  // The valid pairs of values, under --pairwise.
  uint64_t chosen = 0;
  uint64_t taken = 0;        // By this shard.
  bool addsDefault = false;  // One of the chosen rows is there only because it is the default.

  [[nodiscard]] std::string text() const;
  void write(JsonWriter& json) const;  // Adds members to an object that is open.
};

// The same rows in the same order on every machine. Throws if the space is too large to walk.
Census chooseRows(Space& space, const Choice& choice, const RowVisitor& visit);

enum class ListFormat { kText, kJson };

// Hands over the text in pieces, as it may be large.
Census listRows(Space& space, const Choice& choice, ListFormat format,
                const std::function<void(std::string_view)>& write);

}  // namespace kflags
