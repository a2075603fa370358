// The sizes past which a manifest is refused. Each is far above real use, and together they keep a
// refusal or an answer within seconds and a gigabyte. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace kflags {

inline constexpr size_t kLargestManifest = size_t{16} << 20;
inline constexpr size_t kMostJsonValues = 1'000'000;

// These two also bound the chains of derived switches and of `extends`.
inline constexpr size_t kMostSwitches = 100'000;
inline constexpr size_t kMostConfigs = 100'000;

inline constexpr size_t kMostIncludedFiles = 1'000;
inline constexpr size_t kMostTargets = 2'000;
inline constexpr size_t kMostEnumValues = 2'000;
inline constexpr size_t kLongestName = 1'000;

// Of all expressions together. Each byte can be a node of a tree.
inline constexpr size_t kMostExpressionBytes = size_t{2} << 20;

// Of all values together, in one variant. Each byte may take some fifty in the generated files.
inline constexpr size_t kMostValueBytes = size_t{8} << 20;
inline constexpr size_t kMostTextRead = size_t{1} << 30;

}  // namespace kflags
