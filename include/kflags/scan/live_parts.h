// Which branches of a file may be compiled, given what is known of some macros. This is for
// findings; reuse needs the walker's proof.
#pragma once

#include "kflags/scan/source_index.h"

namespace kflags {

// For a directive that tests something. Nothing if the result is not known.
std::optional<bool> truthOf(const SourceFile::Directive& directive, const MacroFacts& facts);

// False only for what is surely skipped. An #elif counts once the branches before it may be false.
struct LiveParts {
  LiveParts(const SourceFile& file, const MacroFacts& facts);

  std::vector<bool> directives;
  std::vector<bool> stretches;
};

// The tests that lead to a directive, each with the result that it must have.
std::vector<std::pair<const SourceFile::Directive*, bool>> testsBefore(const SourceFile& file,
                                                                       size_t directive);

// The index of the #endif that goes with a test; if there is none, the number of directives.
size_t endOfTest(const SourceFile& file, size_t directive);

}  // namespace kflags
