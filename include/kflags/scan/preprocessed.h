// What the preprocessor really made of a unit, in one pass.
#pragma once

#include <functional>

#include "kflags/scan/symbols.h"
#include "kflags/support/encoding.h"

namespace kflags {

// The generated files, whose folder differs between variants that share an object.
struct GeneratedPaths {
  Strings folders;                      // In each way that a compiler may spell them.
  std::string header;                   // The name of the config header.
  Encoding encoding = Encoding::kUtf8;  // Of the paths in preprocessed text.

  [[nodiscard]] bool isHeader(std::string_view file) const;
};

// Gives what stands for the path of a file.
using FileNamer = std::function<std::string(const std::string& path)>;

// Hashes each line with its file and number, and the declaration of each of `symbols` that the
// lines still name. The config header's lines and a listing's directives are left out.
Digest digestPass(std::string_view text, const GeneratedPaths& generated,
                  const std::vector<Symbol>& symbols, const FileNamer& nameOf = std::identity());

// Whether one of these occurs in the text, outside its line markers and a listing's directives.
bool codeHasAnyOf(std::string_view text, const Strings& parts);

// Whether a pragma changes GCC's target or optimisation. That defines macros in a compile, but not
// under -E.
bool hasTargetPragma(std::string_view text);

// The tokens of a pass, without its directives and the config header. They refer to the text.
struct PassCode {
  struct Line {
    size_t firstToken;
    size_t file;  // An index of `files`.
    int number;
    bool isInSystemHeader;
  };

  // The lines of a file for which `isSkipped` holds are left out too.
  PassCode(std::string_view text, const GeneratedPaths& generated,
           const std::function<bool(const std::string&)>& isSkipped = {});

  [[nodiscard]] const Line& lineOf(size_t token) const;

  std::vector<Token> tokens;
  std::vector<Line> lines;
  Strings files;
};

// A #define or #undef that was really compiled.
struct Directive {
  std::string file;
  int line;
  std::string name;
  std::optional<std::string> body;  // With any parameters, and no spaces. Nothing for an #undef.
  bool followsHeader;               // The config header has been read by then.
};

// From the output of `-E -dD`: the directives outside the config header for which `wanted` holds,
// given the macro's name.
std::vector<Directive> findDirectives(std::string_view text, const GeneratedPaths& generated,
                                      const std::function<bool(std::string_view)>& wanted);

}  // namespace kflags
