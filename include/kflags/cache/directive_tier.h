// Walks the directives of a unit whose files are known. Safe on any thread.
#pragma once

#include <list>

#include "kflags/cache/compile_setup.h"
#include "kflags/cache/input_store.h"

namespace kflags {

class DirectiveTier {
 public:
  DirectiveTier(InputStore& inputs, Scanner& scanner) : inputs_(inputs), scanner_(scanner) {}

  // For a setup that has a walker. The first of the files is the source.
  Fingerprint fingerprint(const CompileSetup& setup, const Inputs& inputs);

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
  std::shared_ptr<const ToolchainWords> wordsOf(const std::vector<const FileScan*>& scans);

  InputStore& inputs_;
  Scanner& scanner_;
  std::mutex mutex_;
  std::unordered_map<std::string, Slot> headers_;
  // The latest first.
  std::list<std::pair<std::vector<const FileScan*>, std::shared_ptr<const ToolchainWords>>> words_;
};

}  // namespace kflags
