// One unit's way through the tiers, and to the compiler if none of them has its object.
#pragma once

#include "unit/analysis.h"
#include "unit/explanation.h"

namespace kflags {

class UnitJob {
 public:
  UnitJob(const CompileRequest& request, UnitServices& services);

  Lookup lookUp();
  CompileResult compile(const Runner& runner, const std::function<void()>& onMiss);

  // For `diff --impact`: what the store would hold after a compile of this unit alone.
  struct Outcome {
    UnitIndex index = {};
    UnitSnapshot snapshot = {};
    std::string obstacle = {};  // If not empty, why the store would hold nothing.
    // Gives the index's one record its text proof, if that is still missing.
    std::function<void(UnitIndex&)> addText = {};
  };
  Outcome imagineCompile(const Runner& runner);
  // Why this unit would be compiled if the store held just that; empty if it would be reused.
  std::string reasonAfter(Outcome outcome, const Runner& runner);

 private:
  using Hit = IndexSearch::Hit;

  [[nodiscard]] bool restsOnFilesAlone(const UnitState& unit) const;
  void startSearch(UnitIndex index, IndexSearch::Adopter adopt);
  [[nodiscard]] UnitIndex localIndex() const;
  std::optional<CompileResult> searchIn(UnitIndex index);
  std::optional<CompileResult> searchStore();
  Digest wantedObject();
  bool adopt(const CompileRecord& record);
  CompileResult reuse(const Hit& hit, const HeaderSet& set);
  UnitIndex indexOfReuse(const Hit& hit, const HeaderSet& set);
  Digest remember(const UnitIndex& addition, const UnitState& unit, RecordSource source);

  [[nodiscard]] bool asksLauncher() const;
  [[nodiscard]] bool mayHaveSameCode(const UnitState& unit, const CompileRecord& record) const;
  bool mayHaveSameText(const UnitState& unit);
  std::optional<Analysis> preprocess(const Runner& runner, Goal goal);  // Nothing if that fails.
  std::optional<Analysis> preprocessIfWorthIt(const Runner& runner);
  std::optional<CompileResult> reuseByText(Analysis& analysis, const Runner& runner);
  std::optional<Hit> searchByText(UnitState& unit, const Runner& runner);
  std::optional<CompileResult> refuseSwitchChanges(const Analysis& analysis, const Runner& runner);
  std::unique_ptr<CompilerRun> askLauncher(const Analysis& analysis, const Runner& runner);
  std::optional<CompileResult> runWithPrecompiled(std::optional<Analysis> preprocessed,
                                                  const Runner& runner);
  CompileResult compileAfterMiss(std::optional<Analysis> preprocessed, const Runner& runner);
  CompileResult runCompiler(std::optional<Analysis> preprocessed, const Runner& runner);
  Analysis analyseCompile(const CompilerRun& run, std::optional<Analysis> preprocessed,
                          const Runner& runner);
  CompileResult accept(CompilerRun& run, Analysis& analysis, int64_t milliseconds,
                       const Runner& runner);
  CompileResult keep(CompilerRun& run, const Analysis& analysis, uint64_t milliseconds);
  std::string explain(const std::string& note);

  const CompileRequest& request_;
  const CompileSetup& setup_;
  UnitServices& services_;
  const ShareableKey<UnitIndex> key_;
  std::string forbiddingNote_;     // If not empty, why nothing is looked up or kept.
  RemoteCache* remote_ = nullptr;  // Null if there is none, or if this unit is not shared.
  std::unique_ptr<IndexSearch> search_;
  bool searchesServersIndex_ = false;  // Merged with the local one.
  CompileOutput adopted_;
  std::string launcherFault_;  // As in a CompilerRun.
  // The records whose text this job has made, each with the id of its set.
  std::vector<std::pair<Digest, CompileRecord>> completedRecords_;
  std::optional<std::vector<Diagnostic>> switchChanges_;  // Once a listing has been read.
};

}  // namespace kflags
