// Rewrites a launched command so that no file is read without the switches of its config headers.
#pragma once

#include "config_headers.h"

namespace kflags {

// The words after the compiler, with the config headers before all other forced headers. Files
// whose place no option can change get the switches as -D options, and a module unit gets only the
// macros. Nothing if the command is right as it is.
std::optional<Strings> withConfigHeadersFirst(const LaunchedCommand& command);

// The macros of these config headers that no -D or -U of the command names.
std::vector<MacroDefinition> missingDefinitions(const LaunchedCommand& command,
                                                const std::vector<DescribedHeader>& headers);

}  // namespace kflags
