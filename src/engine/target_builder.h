// Makes the artifacts of a variant's targets: their stamps, their links and their images.
#pragma once

#include "link_runner.h"
#include "variant_setups.h"

namespace kflags {

// Different targets may be made on different threads at once.
class TargetBuilder {
 public:
  // `units` has the result of each of a target's units before the target is made.
  TargetBuilder(const PlannedVariant& planned, bool isDryRun, const std::vector<StepResult>& units,
                VariantSetups& setups, Toolchain& toolchain, Outputs& outputs, LinkRunner& links,
                Store& store, Progress& progress);

  // Compiles the object with the target's stamp and guard, which needs no unit.
  bool makeStamp(size_t target);

  // Needs the target's units, stamp and libraries. This and makeStamp return false if a tool
  // failed.
  bool make(size_t target);

  [[nodiscard]] const std::vector<StepResult>& results() const { return results_; }

 private:
  [[nodiscard]] std::string stampOf(const TargetPlan& target) const;
  void stampImages(const TargetPlan& target);
  // The files that one link takes in place of others, by the names of those.
  struct Replacement {
    std::string name;
    Digest content;
  };
  using Replacements = std::map<std::string, Replacement>;
  // Nothing if the link's parts cannot have their own copies of a symbol.
  std::optional<Replacements> separatedTwins(const TargetPlan& target);
  bool archiveAgain(const TargetPlan& user, size_t index, Replacements& replacements);
  StepResult link(size_t index);
  // Nothing if there is no relocatable code to link.
  std::optional<StepResult> deviceLink(const TargetPlan& target, const std::string& object);
  Strings objects(const std::vector<size_t>& units, LinkStep& step,
                  const Replacements& replacements = {}) const;
  void addLibraries(const TargetPlan& target, LinkStep& step, LinkJob& job,
                    const Replacements& replacements) const;
  std::vector<const CompileCommand*> compilesIn(const TargetPlan& target,
                                                const std::vector<size_t>& libraries);
  std::vector<size_t> unresolvedArchives(const TargetPlan& target);

  const PlannedVariant& planned_;
  const Plan& plan_;
  bool isDryRun_;
  const std::vector<StepResult>& units_;
  VariantSetups& setups_;
  Toolchain& toolchain_;
  Outputs& outputs_;
  LinkRunner& links_;
  Store& store_;
  Progress& progress_;
  Site site_;
  Digest values_;
  std::vector<StepResult> stamps_;
  std::vector<Digest> deviceObjects_;  // Zero for a target with no device link.
  std::vector<StepResult> results_;
};

}  // namespace kflags
