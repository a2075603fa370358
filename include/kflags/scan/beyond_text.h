// What a host compiler reads that its preprocessed text lacks. Unlike nvcc, it does not compile
// that text: it sees the columns and comments of the sources, and it expands macros in some
// pragmas.
#pragma once

#include <map>
#include <set>

#include "kflags/scan/outline.h"
#include "kflags/scan/preprocessed.h"

namespace kflags {

// Where the text of one pass comes from, by the paths that its markers have.
struct TextOrigins {
  TextOrigins(std::string_view text, const GeneratedPaths& generated);

  std::map<std::string, std::vector<int>> codeLines;  // Without a listing's directives.
  // Each file but the generated ones as it is spelt, and whether it is a system header.
  std::set<std::pair<std::string, bool>> files;
  // A pragma turns on a warning. That may be one of comments or directives, and `-E` may not heed
  // it.
  bool turnsOnWarning = false;
};

// Hashes the tokens, the columns and the "fall through" comments of a file's code, in each stretch
// between two directives that has one of these lines. `numbers` are sorted.
Digest layoutOfCode(const Outline& outline, std::span<const int> numbers);

// The words of those stretches.
void addWordsOfCode(const Outline& outline, std::span<const int> numbers,
                    std::vector<WordId>& words);

// The macros of one pass, from the output of `-E -dD`.
struct ListedMacros {
  // `codeWords` are those of the project's active code, if the compiler's text does not show which
  // tokens came from a system header's macro.
  ListedMacros(std::string_view listing, const GeneratedPaths& generated,
               const std::vector<Symbol>& symbols, const FileNamer& nameOf,
               const std::vector<WordId>& codeWords = {});

  // Hash of the directives of each macro whose name is still in the text. Such a macro is in a
  // pragma, or may expand to its own name, which keeps a compiler from giving certain warnings.
  // So does a system header's macro or an empty one, so those that `codeWords` lead to count too.
  // Nothing if the listing does not tell what a pragma expands to.
  std::optional<Digest> unexpanded;
  bool isAnyInPragma = false;
  // For each macro, a hash of the text and the place of its directives, which a message may quote.
  std::unordered_map<WordId, uint64_t> definitions;
};

}  // namespace kflags
