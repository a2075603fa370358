// Finds the name that a misspelt one may mean.
#include <numeric>

#include "kflags/support/text.h"

namespace kflags {

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  const auto same = [&](size_t i, size_t j) { return toLower(a[i - 1]) == toLower(b[j - 1]); };
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j);
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string didYouMean(std::string_view name, const Strings& candidates, std::string otherwise) {
  constexpr size_t kLongestName = 200;  // The distance takes quadratic time.
  size_t steps = 1'000'000;             // A budget, since a run may call this once for each error.
  const std::string* nearest = nullptr;
  size_t best = std::max<size_t>(1, (name.size() + 1) / 3) + 1;
  for (const std::string& candidate : candidates) {
    const auto [shorter, longer] = std::minmax({name.size(), candidate.size()});
    if (longer > kLongestName || longer - shorter >= best) continue;
    if (shorter * longer > steps) break;
    steps -= shorter * longer;
    const size_t distance = editDistance(name, candidate);
    if (distance < best && distance < longer) {
      best = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? strf("did you mean '{}'?", *nearest) : std::move(otherwise);
}

std::string didYouMeanOrList(std::string_view name, const Strings& candidates) {
  constexpr size_t kLongestList = 40;
  const bool list = !candidates.empty() && candidates.size() <= kLongestList;
  return didYouMean(name, candidates, list ? "expected one of: " + join(candidates, ", ") : "");
}

}  // namespace kflags
