// A precompiled header is read before the config headers, wherever the command names it. This makes
// sure that it has seen the switches, or has no use for them.
#pragma once

#include "uncached_check.h"

namespace kflags {

// The files of -include-pch, and a first forced header that exists only in precompiled form.
Strings precompiledHeadersOf(const LaunchedCommand& command);

// Checks each of those files against these headers.
SourceCheck checkPrecompiledHeaders(const LaunchedCommand& command,
                                    const std::vector<DescribedHeader>& headers);

}  // namespace kflags
