// Runs the user's command on one variant.
#pragma once

#include "batch.h"
#include "kflags/sweep/results.h"
#include "metric.h"

namespace kflags {

class Measurer {
 public:
  // Throws if the metric is no regular expression.
  Measurer(const Measuring& measuring, Console& console);

  // `folder` has what was built for the row. `receipt` is a path that its program can write to.
  [[nodiscard]] Measurement measure(const Batch::Member& row, const std::string& folder,
                                    const std::string& receipt) const;

 private:
  const Measuring& measuring_;
  Console& console_;
  std::vector<Metric> metrics_;  // The first of these ranks the variants.
};

}  // namespace kflags
