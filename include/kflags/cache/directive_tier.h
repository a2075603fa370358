// Walks the directives of a unit whose files are known. Safe on any thread.
#pragma once

#include "kflags/cache/compile_setup.h"
#include "kflags/cache/input_store.h"
#include "kflags/cache/toolchain_scans.h"

namespace kflags {

class DirectiveTier {
 public:
  explicit DirectiveTier(InputStore& inputs) : inputs_(inputs) {}

  // For a setup that has a walker. The first of the files is the source.
  Fingerprint fingerprint(const CompileSetup& setup, const Inputs& inputs,
                          const ToolchainWords& words);

  // Covers how the project's files show in a compiler's messages: their lines and columns, and the
  // comments on the lines that it may have quoted.
  Digest appearance(const CompileSetup& setup, const Inputs& inputs, const std::string& messages);

 private:
  struct Slot {
    std::once_flag once;
    Outline outline;
  };

  [[nodiscard]] Outline read(const std::string& path) const;
  const Outline& header(const std::string& path);

  InputStore& inputs_;
  std::mutex mutex_;
  std::unordered_map<std::string, Slot> headers_;
};

}  // namespace kflags
