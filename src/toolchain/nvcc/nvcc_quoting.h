// nvcc splits values at commas, drops one level of backslashes, and pastes the rest between double
// quotes in a shell command. These functions follow those steps, or undo them. nvcc.exe starts
// cl.exe with no shell, and drops backslashes only from a -D.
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

// Whether -I and -include pass the path on unchanged. nvcc.exe puts a backslash before ' and $, and
// takes the second byte of some East Asian characters for a backslash.
bool nvccKeepsPath(std::string_view path);

// The text of an options file for nvcc.exe. Throws for an argument that it has no spelling for.
std::string nvccExeOptionsFile(const Strings& args);
// The words that nvcc.exe reads from an options file.
Strings nvccExeFileWords(std::string_view text);

// What nvcc makes of the value of one of its options, such as -D or -Xcompiler.
enum class Backslashes { kDropped, kKept };
Strings nvccListItems(std::string_view value, Backslashes backslashes);

// What nvcc's shell then makes of one definition; nothing if it would expand or run a part of it.
std::optional<std::string> afterNvccShell(std::string_view definition);

}  // namespace kflags
