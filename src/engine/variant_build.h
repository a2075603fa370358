// One variant's way through a build. The caller runs its steps, among those of other variants.
#pragma once

#include "compile.h"

namespace kflags {

class VariantBuild {
 public:
  // Takes the variant's folder, and writes its generated files.
  VariantBuild(const Project& project, const Variant& variant, Plan plan,
               const BuildRequest& request, Toolbox& toolbox, Console& console);

  // Decided from the status of files alone. If so, only report() remains to be called.
  [[nodiscard]] bool isUpToDate() const { return upToDate_; }

  // Runs a step of this variant, unless an earlier one has stopped it. The step says if it went
  // well. Safe on any thread.
  void attempt(const std::function<bool()>& step);
  [[nodiscard]] bool isRefused() const { return !errors_.empty(); }  // Between the phases.

  // Call these in their order. The recipes must be probed between the first two.
  std::vector<Recipe>& makeRecipes(Toolbox& toolbox);
  const SymbolTable& symbols();
  std::vector<CompileStep>& open(Session& session);
  std::vector<size_t> linksReady();  // The targets that are still to do, and have all their inputs.
  bool link(size_t target);          // False if it failed.
  void close(const std::optional<std::vector<WatchedFile>>& watched);

  [[nodiscard]] Workspace& workspace() const { return *workspace_; }
  [[nodiscard]] const std::vector<CompileStep>& steps() const { return steps_; }
  [[nodiscard]] size_t linkCount() const;
  [[nodiscard]] BuildReport report() const;

 private:
  [[nodiscard]] Digest computeSignature(const Toolbox& toolbox) const;

  [[nodiscard]] bool isComplete() const;
  void writeCompileCommands();

  const Project& project_;
  const BuildRequest& request_;
  Definitions definitions_;
  Plan plan_;
  std::string folder_;
  std::unique_ptr<FileLock> lock_;
  std::optional<TempFolder> dryRunFolder_;
  std::string generated_;
  std::vector<WatchedFile> generatedFiles_;
  Digest signature_;
  bool upToDate_ = false;
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  std::vector<Diagnostic> errors_;

  std::optional<SymbolTable> symbols_;
  std::vector<Recipe> recipes_;
  std::unique_ptr<Workspace> workspace_;
  std::vector<CompileStep> steps_;
  std::vector<StepResult> units_;
  std::vector<StepResult> targets_;
};

}  // namespace kflags
