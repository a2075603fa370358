// Takes one link of a variant through the cache, puts its files in the variant's folder, and tells
// the user.
#pragma once

#include "kflags/cache/link_cache.h"
#include "kflags/engine/progress.h"
#include "outputs.h"
#include "planned_variant.h"
#include "step_result.h"

namespace kflags {

struct LinkStep {
  enum class Place { kBuildFolder, kAmongArtifacts };

  std::string verb;    // Empty for a step too small to mention.
  std::string output;  // In the variant's folder.
  Place place = Place::kBuildFolder;
  FileMode mode = FileMode::kData;
  bool isExpected = true;  // The step is already in the total that Progress shows.
  LinkCommand command = {};
  std::vector<std::pair<std::string, Digest>> inputs = {};

  // Adds a file of the variant's folder, and returns the file's placeholder for the command.
  std::string input(const std::string& name, const Digest& content);
  [[nodiscard]] std::string outputName() const { return std::string(fileName(output)); }
};

// Safe on any thread.
class LinkRunner {
 public:
  LinkRunner(const PlannedVariant& planned, bool isDryRun, LinkCache& cache, Outputs& outputs,
             Progress& progress)
      : planned_(planned),
        isDryRun_(isDryRun),
        cache_(cache),
        outputs_(outputs),
        progress_(progress) {}

  StepResult run(const LinkStep& step);

 private:
  [[nodiscard]] std::optional<Diagnostic> guardFailure(const LinkStep& step,
                                                       const LinkRequest& request,
                                                       const std::string& messages) const;

  const PlannedVariant& planned_;
  bool isDryRun_;
  LinkCache& cache_;
  Outputs& outputs_;
  Progress& progress_;
};

}  // namespace kflags
