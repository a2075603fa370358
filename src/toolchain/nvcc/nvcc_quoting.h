// nvcc splits values at commas, drops one level of backslashes, and pastes the rest between double
// quotes in a shell command. These functions follow those steps, or undo them.
#pragma once

#include <optional>

#include "kflags/support/text.h"

namespace kflags {

// A path that stands alone on nvcc's command line. Throws if nvcc's shell would interpret it.
std::string nvccPath(const std::string& path);

// A path in a list, where only quotes protect a comma. Throws like nvccPath.
std::string nvccListedPath(const std::string& path);

// A whole -D argument. Throws if it cannot be passed safely.
std::string nvccDefinition(const std::string& arg);

// The argument by which `carrier`, such as -Xcompiler, passes `word` on unchanged.
std::string nvccCarrying(std::string_view carrier, const std::string& word);

// On Windows nvcc has other rules, and cmd.exe for its shell, so it gets only what needs none.
// Throws for any other argument there.
const std::string& plainOnWindows(const std::string& arg);

// What nvcc makes of the value of one of its options, such as -D or -Xcompiler.
Strings nvccListItems(std::string_view value);

// What nvcc's shell then makes of one definition; nothing if it would expand or run a part of it.
std::optional<std::string> afterNvccShell(std::string_view definition);

}  // namespace kflags
