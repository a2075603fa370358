// Which compiler the options and the environment name.
#pragma once

#include "kflags/toolchain/dialect.h"

namespace kflags {

struct NamedCompiler {
  std::string name;
  std::string source;  // The option or variable that names it.
  bool isDefault = false;
  Location where = {};
  Strings arguments = {};
  std::string launcher = {};

  [[nodiscard]] bool isMsvc() const;
  [[nodiscard]] bool isClang() const;

  // These throw if there is no such program.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] Strings command() const;
};

// The compiler that a variable such as CXX names. The result's name is empty if the variable is not
// set.
NamedCompiler compilerInVariable(const std::string& variable);

// The host compiler for a language; for CUDA, the one behind nvcc.
NamedCompiler namedCompiler(Language language, const Options& options, const Site& site);

NamedCompiler namedNvcc();                                           // By CUDACXX.
NamedCompiler namedClang(const Options& options, const Site& site);  // As the CUDA compiler.

}  // namespace kflags
