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
};

struct Census {
  std::string size;
  std::optional<uint64_t> valid;  // Known only if the space was walked.
  std::vector<Drop> drops;
  std::optional<uint64_t> pairs;
  uint64_t chosen = 0;
  uint64_t taken = 0;  // By this shard.

  [[nodiscard]] std::string text() const;
  void write(JsonWriter& json) const;  // As members.
};

// The same rows in the same order on every machine. Throws if the space is too large to walk.
Census chooseRows(Space& space, const Choice& choice, const RowVisitor& visit);

enum class ListFormat { kText, kJson };

// Hands over the text in pieces, as it may be large.
Census listRows(Space& space, const Choice& choice, ListFormat format,
                const std::function<void(std::string_view)>& write);

}  // namespace kflags
