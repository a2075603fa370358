// hipcc is a script that reads its arguments by pattern, and hands them to clang through a shell.
#pragma once

#include <string>

namespace kflags {

// Returns the word. Throws if hipcc would take it for something else.
std::string hipccWord(std::string word);

// Whether hipcc takes the word for an archive, wherever it stands, and so gives it to a shell as
// is.
bool looksLikeArchive(std::string_view word);

}  // namespace kflags
