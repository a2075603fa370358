// What the text tier compares: a unit's preprocessed text, and all else that its compiler reads.
#pragma once

#include "kflags/cache/compile_setup.h"
#include "kflags/cache/inputs.h"
#include "kflags/scan/outline.h"

namespace kflags {

// A run of the preprocessor. That of a host compiler must have listed the directives.
struct PreprocessedUnit {
  Strings passes;        // The files of its text.
  std::string messages;  // With portable paths.
  const std::vector<InputFile>& files;
  std::vector<Symbol> symbols;  // Those that the unit may read.
  std::function<const Outline&(const InputFile& file)> outlineOf;
};

struct TextProof {
  // Nothing if the text does not prove what the compiler makes.
  static std::optional<TextProof> of(const PreprocessedUnit& unit, const CompileSetup& setup,
                                     FileTable& files);

  // The proof for a compile that has printed these messages.
  [[nodiscard]] Digest forMessages(std::string_view messages) const;

  Digest whole;
  std::vector<std::vector<int>> codeLines;  // For each input file, the lines that gave text.
  std::unordered_map<WordId, uint64_t> definitions;  // As in ListedMacros.
};

}  // namespace kflags
