// Some rows of a sweep, and the variants that have to be built for them. Rows that differ only in
// run-time switches share one.
#pragma once

#include "kflags/project/project.h"
#include "kflags/sweep/space.h"

namespace kflags {

struct Batch {
  struct Member {
    Variant variant;              // With the row's own name and values.
    Strings defines;              // Those values, as NAME=VALUE.
    size_t build;                 // An index of `builds`.
    std::vector<size_t> runTime;  // The swept switches that the program must read as it runs.
  };

  std::vector<Member> members;
  std::vector<Variant> builds;
};

class Batcher {
 public:
  Batcher(const Project& project, Space& space, const Selection& common)
      : project_(project), space_(space), common_(common) {}

  // A batch of the first rows: at least one, and usually all.
  Batch next(std::span<const Row> rows);

 private:
  Selection buildFor(const Strings& compiled, const Selection& row);

  const Project& project_;
  Space& space_;
  const Selection& common_;
  std::map<Strings, Selection> builds_;  // By the swept values that are compiled in.
};

}  // namespace kflags
