// Which branches of a file may be compiled, given what is known of some macros. It is for findings;
// reuse needs the walker's proof.
#pragma once

#include "kflags/scan/source_index.h"

namespace kflags {

// Each member is empty where it is not known.
struct MacroFact {
  std::optional<bool> isDefined = {};
  std::optional<std::string> value = {};
};
using MacroFacts = std::function<MacroFact(const std::string& name)>;

// For a directive that tests something. Nothing if that is not known.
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
