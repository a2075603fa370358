// The sources that GCC and clang take besides plain C and C++.
#pragma once

#include <optional>

#include "kflags/toolchain/dialect.h"

namespace kflags {

enum class SourceKind {
  kCode,  // C, C++, CUDA or HIP.
  kObjectiveC,
  kHeader,        // It becomes a precompiled header.
  kAssembly,      // Assembly that goes through the preprocessor (.S).
  kPreprocessed,  // Code or assembly that skips the preprocessor (.i, .ii, .s).
};

struct SourceType {
  SourceKind kind;
  Language language;  // In which the compiler is asked about itself.
};

// For a value of -x or an extension. Nothing for kCode, and for what the launcher does not cache.
std::optional<SourceType> hostSourceType(std::string_view name);

// Whether assembly or preprocessed code may bring in a file that no dependency file lists.
bool mayReadUnlistedFiles(const std::string& source, SourceKind kind);

}  // namespace kflags
