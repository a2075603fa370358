// A value that depends on the switches: each value that it may have, with the condition for that.
#pragma once

#include <map>

#include "kflags/branches/formula.h"

namespace kflags {

template <typename T>
struct Case {
  T value;
  Formula when;
};

// The conditions exclude each other. The cases keep the order in which their values first came, so
// that a plan is the same on every machine.
template <typename T>
class Cases {
 public:
  Cases() = default;
  explicit Cases(T value) { add(std::move(value), always()); }

  void add(T value, const Formula& when) {
    if (when.isFalse()) return;
    const size_t place = placeOf(value);
    if (place == cases_.size()) cases_.push_back({std::move(value), {}});
    cases_[place].when |= when;
  }

  void add(const Cases& others, const Formula& when) {
    for (const Case<T>& other : others) add(other.value, other.when & when);
  }

  [[nodiscard]] Formula conditionOf(const T& value) const {
    const auto found = std::ranges::find(cases_, value, &Case<T>::value);
    return found == cases_.end() ? Formula() : found->when;
  }

  // Where there is any value.
  [[nodiscard]] Formula extent() const {
    Formula all;
    for (const Case<T>& one : cases_) all |= one.when;
    return all;
  }

  [[nodiscard]] auto begin() const { return cases_.begin(); }
  [[nodiscard]] auto end() const { return cases_.end(); }
  [[nodiscard]] size_t size() const { return cases_.size(); }

 private:
  // The number of cases, if the value is new. Most lists are short, and need no index.
  size_t placeOf(const T& value) {
    constexpr size_t kMostUnindexed = 8;
    if (cases_.size() < kMostUnindexed)
      return std::ranges::find(cases_, value, &Case<T>::value) - cases_.begin();
    while (places_.size() < cases_.size())
      places_.emplace(cases_[places_.size()].value, places_.size());
    const auto found = places_.find(value);
    return found == places_.end() ? cases_.size() : found->second;
  }

  std::vector<Case<T>> cases_;
  std::map<T, size_t> places_;
};

}  // namespace kflags
