// Finds what in some headers would make a compile with a precompiled header differ from a plain
// one. A function that returns a string gives the obstacle in words, or nothing if there is none.
#pragma once

#include "kflags/support/encoding.h"

namespace kflags {

// Whether the compiler warns of unused private fields, and would not if they were precompiled.
enum class PrivateFields { kIgnored, kWarnedOf };

// What `-E -dD` printed for a file, split after one of that file's lines. It refers to the text.
class SplitListing {
 public:
  SplitListing(std::string_view text, const std::string& mainFile, uint32_t lastLine);

  [[nodiscard]] size_t codeBytes() const;  // Before the split.

  // Whether both have the same text from the same places before the split. A header may be called
  // "./a.h" in one and "a.h" in the other; spellsHeadersLike tells.
  [[nodiscard]] bool startsLike(const SplitListing& other) const;
  [[nodiscard]] bool spellsHeadersLike(const SplitListing& other) const;

  // Whether what follows the split has no code, and leaves every macro as it was.
  [[nodiscard]] bool endsWithoutEffect() const;

  // The macros that an #undef before the split has left undefined.
  [[nodiscard]] Strings removedMacros() const;

  // A pragma, an attribute or a declaration before the split whose effect a precompiled header may
  // lose.
  [[nodiscard]] std::string lostState(PrivateFields privateFields) const;

 private:
  struct Line {
    std::string_view text;  // Empty for the mark of a file that gives no line.
    size_t file;            // An index of `files_`.
    int number;
    bool isSystemHeader;
  };

  Strings files_ = {""};  // As they are spelt. The main file is the first.
  std::vector<Line> before_;
  std::vector<Line> after_;
};

// For the bytes of a header that is to be precompiled.
std::string obstacleInHeader(std::string_view bytes);

// Whether code in this file may make a value of the path of another file, other than for the
// message of an assertion.
bool mayReadPathOfHeader(std::string_view bytes);

}  // namespace kflags
