// Tells whether an object that was compiled in one checkout is the one that another would get.
#pragma once

#include "kflags/cache/unit_cache.h"

namespace kflags {

// Whether a unit's code gets the path of one of the checkout's files, as by __FILE__.
enum class PathUse : uint8_t { kUnknown, kNone, kPossible };

// What a run of the preprocessor shows of that.
PathUse pathUseIn(const CompilerRun& run);

// What an object may hold of its checkout's paths.
struct CheckoutProof {
  enum class Verdict { kHolds, kHoldsIfNoPathIsUsed, kFails };

  // For a unit's files as they are now.
  static CheckoutProof of(const CompileSetup& setup, const Inputs& inputs, PathUse use);

  // Notes which of the checkout's folders are among the object's bytes.
  void noteFoldersIn(std::string_view object, const CompileSetup& setup, const Inputs& inputs);

  [[nodiscard]] bool isFromHere(const CompileSetup& setup) const;
  [[nodiscard]] Verdict judge(const CompileSetup& setup, const Inputs& inputs) const;

  Digest checkoutId;  // Hash of the checkout's folders and the working folder.
  // Hashes of the files' paths as the prefix maps leave them: in debug information, and in
  // __FILE__.
  Digest debugPaths;
  Digest macroPaths;
  Digest speltPaths;  // Zero unless the Checkout needs the same paths.
  PathUse pathUse = PathUse::kUnknown;
  Strings foldersInOutput;
  bool isBound = false;  // Its symbols are named after its checkout, and must not be another's.

  static auto fields(auto& self) {
    return std::tie(self.checkoutId, self.debugPaths, self.macroPaths, self.speltPaths,
                    self.pathUse, self.foldersInOutput, self.isBound);
  }
};

}  // namespace kflags
