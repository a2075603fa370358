// The second tier: what the preprocessor really made of a unit, in one pass.
#pragma once

#include "symbols.h"

namespace kflags {

// Covers each line with its file and number, apart from those of the generated files in
// `generatedFolder`, under any of its spellings; and the declaration of each of `symbols` that the
// lines still name.
Digest digestPass(std::string_view text, const Strings& generatedFolder,
                  const std::vector<Symbol>& symbols);

// The words in the `#pragma` lines, which the preprocessor passes on as they are.
Strings pragmaWords(std::string_view text);

// A #define or #undef that was really compiled.
struct Directive {
  std::string file;
  int line;
  std::string name;
  std::optional<std::string> body;  // With any parameters, and no spaces. Nothing for an #undef.
};

// From the output of `-E -dD`: the directives for which `wanted` holds, given the macro's name.
std::vector<Directive> findDirectives(std::string_view text, const Strings& generatedFolder,
                                      const std::function<bool(std::string_view)>& wanted);

}  // namespace kflags
