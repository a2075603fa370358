// Users' text inside generated C and C++. All of it is ASCII, as cl.exe reads a source in the
// system's code page.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// Has no trigraph.
std::string stringLiteral(std::string_view text);

// Visual Studio 2019 takes no longer literal, even in pieces. A longer text becomes an array.
inline constexpr size_t kLongestLiteral = 65'000;
inline constexpr std::string_view kLimitsLiterals = "defined(_MSC_VER) && _MSC_VER < 1930";
void appendCharacterArray(std::string& out, std::string_view name, std::string_view text);
void appendCharacterList(std::string& out, std::string_view text);  // What follows an array's `=`.

// With the same meaning. `tokens` is one line, in which every quote is closed.
std::string asciiTokens(std::string_view tokens);

// For the inside of a /* comment */.
std::string commentText(std::string_view text);

}  // namespace kflags
