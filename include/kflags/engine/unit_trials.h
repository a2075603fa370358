// Compiles single units of any variants by way of the cache, to learn whether they compile. No
// variant gets a folder, and no compiler's messages are printed.
#pragma once

#include "kflags/engine/build.h"
#include "kflags/toolchain/toolchain.h"

namespace kflags {

struct UnitTrial {
  const Target* target;
  std::string source;

  enum class Outcome { kPassed, kFailed, kUnchecked };  // The last, if there is no OpenCL device.
  Outcome outcome = Outcome::kPassed;
  bool wasReused = true;
  std::string messages = {};  // Of a failure. An Error of kflags is a failure too.
};

std::string asCompilerMessages(const std::vector<Diagnostic>& errors);

struct VariantTrial {
  Selection selection;
  std::string label;  // For the progress lines.
  std::vector<UnitTrial> units;
};

class UnitTrials {
 public:
  UnitTrials(const Project& project, const BuildRequest& request, Console& console);
  ~UnitTrials();

  Toolchain& toolchain();

  // Fills in the results. Several threads may call this at once. `verb` is for the progress lines.
  void run(std::span<VariantTrial> trials, std::string_view verb);

  // Keeps what the cache has learnt, and trims it.
  void finish();

 private:
  struct Tools;
  class Batch;

  std::unique_ptr<Tools> tools_;
};

}  // namespace kflags
