// Long texts inside generated C and C++.
#pragma once

#include "kflags/portable/literals.h"
#include "kflags/support/text.h"

namespace kflags {

// Visual Studio 2019 takes no longer literal, even in pieces. A longer text becomes an array.
inline constexpr size_t kLongestLiteral = 65'000;
inline constexpr std::string_view kLimitsLiterals = "defined(_MSC_VER) && _MSC_VER < 1930";
void appendCharacterArray(std::string& out, std::string_view name, std::string_view text);
void appendCharacterList(std::string& out, std::string_view text);  // What follows an array's `=`.

// A literal, or a list of numbers if the text is too long for one. It has no semicolon.
std::string arrayInitialiser(std::string_view text);

}  // namespace kflags
