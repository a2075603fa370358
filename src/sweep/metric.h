// A --metric: a regular expression that finds a number in what a command printed.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

namespace kflags {

class Metric {
 public:
  // The pattern has ECMAScript's syntax. Throws an Error if it is no regular expression.
  explicit Metric(std::string_view pattern);

  // The first group of the last match, or the whole match if the pattern has no group. Each line is
  // matched by itself. Returns nothing if there is no match, or if that text is no number. Throws
  // an Error if the pattern backtracks beyond the library's limits.
  [[nodiscard]] std::optional<double> findIn(std::string_view output) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace kflags
