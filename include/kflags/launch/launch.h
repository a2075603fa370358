// Runs one command of another build system, or gives what it would have made from the cache.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// `words` start with the compiler, or with further launchers before it. With no `cacheFolder`,
// nothing is cached. Returns the compiler's exit code, unless this process has become the compiler.
// Throws only if there is no such program. After Ctrl-C, this process ends by that signal.
int launch(const Strings& words, const std::string& cacheFolder);

// Likewise for the compiler behind the compiler link that started this process. `link` is its name
// or its path.
int launchFromLink(const std::string& link, const Strings& arguments,
                   const std::string& cacheFolder);

}  // namespace kflags
