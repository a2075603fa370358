// A compiler that is a library in this process, such as NVRTC. It has no step that only
// preprocesses, so it compiles whatever the goal is.
#pragma once

#include "kflags/cache/compiler.h"

namespace kflags {

class LibraryCompiler : public Compiler {
 public:
  using Compiler::Compiler;

  void run(CompilerRun& run, const Sources& sources) const override;
  [[nodiscard]] bool isLibrary() const override { return true; }

 protected:
  // A library has no folder of its own to run in.
  [[nodiscard]] std::string pathForCommand(const std::string& path) const override {
    return joinPath(command.folder, path);
  }
};

}  // namespace kflags
