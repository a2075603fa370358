// One run of a linker or an archiver, by way of the cache.
#pragma once

#include "context.h"

namespace kflags {

// In a step's arguments, these stand for paths that must not be part of its key.
inline constexpr std::string_view kVariant = "<variant>";
inline constexpr std::string_view kScratch = "<scratch>";

struct Step {
  std::string verb;  // Empty for a step too small to mention.
  std::string output;
  LinkCommand command = {};
  std::vector<Digest> contents = {};     // Of the inputs that this build made.
  const HostDriver* searcher = nullptr;  // Tells where it looks for libraries, if it does.
  FileMode mode = FileMode::kData;

  // Returns the path for the command.
  std::string input(const std::string& name, const StepResult& made) {
    contents.push_back(made.content);
    return joinPath(kVariant, name);
  }
  [[nodiscard]] std::string scratchOutput() const { return joinPath(kScratch, fileName(output)); }
};

// Reuses an earlier output if the arguments and all that the tool read are the same.
StepResult runStep(Workspace& workspace, const Step& step, const Strings& environment);

}  // namespace kflags
