// The sizes past which a manifest is refused. Each is far above real use, and together they keep a
// refusal or an answer within seconds and two gigabytes. docs/limits.md lists them.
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

// The length of all expressions together. Each byte can become a node of a syntax tree.
inline constexpr size_t kMostExpressionBytes = size_t{2} << 20;

// The length of all text values of one variant. One byte may become fifty in the generated files.
inline constexpr size_t kMostValueBytes = size_t{8} << 20;

// The bytes of long text values that the expressions of one variant may read, and so copy.
inline constexpr size_t kMostTextRead = size_t{1} << 30;

}  // namespace kflags
