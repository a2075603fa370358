// What another machine must have in common with this one to compile a unit for it. Its object is
// cached as if this machine had made it.
#pragma once

#include "kflags/cache/cache.h"

namespace kflags {

struct CompileNeeds {
  // Each machine keeps its hashes and its compilers' answers in a store of its own, which lies in
  // `sharedFolder`.
  static CompileNeeds of(const CompileSetup& setup, const Inputs& inputs,
                         const std::string& sharedFolder);

  // How the machine that calls this differs; empty if it meets the needs.
  [[nodiscard]] std::string unmetHere() const;

  std::string sharedFolder;
  std::string folder;  // In which the compiler runs.
  Language language = Language::kCxx;
  Strings compiler;   // With its options.
  Strings variables;  // Those that compilers read.
  Digest
      installation;  // Hash of what the compiler says of itself, and of the programs that it runs.
  Inputs inputs;     // Also the config header, and the files that options name.
  Placeholders placeholders;

  static auto fields(auto& self) {
    return std::tie(self.sharedFolder, self.folder, self.language, self.compiler, self.variables,
                    self.installation, self.inputs, self.placeholders);
  }
};

}  // namespace kflags
