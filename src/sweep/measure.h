// Runs the user's command on one variant.
#pragma once

#include <regex>

#include "kflags/sweep/results.h"

namespace kflags {

class Measurer {
 public:
  // Throws if the metric is no regular expression.
  Measurer(const Measuring& measuring, Console& console);

  [[nodiscard]] Measurement measure(const Variant& variant, const std::string& folder) const;

 private:
  [[nodiscard]] std::optional<double> metricIn(std::string_view output) const;

  const Measuring& measuring_;
  Console& console_;
  std::regex metric_;
};

}  // namespace kflags
