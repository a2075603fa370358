// One unit's way through the tiers, and to the compiler if none of them has its object.
#pragma once

#include "unit_records.h"

namespace kflags {

class UnitJob {
 public:
  UnitJob(const CompileRequest& request, UnitCache& cache);

  Lookup lookUp();
  CompileResult finish(const Runner& runner);

  // The files and symbols of a cached compile with these switches, and that compile.
  std::optional<std::pair<Analysis, CompileRecord>> recall();
  // Nothing if that fails.
  std::optional<Analysis> preprocess(const Runner& runner, Goal goal = Goal::kPreprocess);

  Analyser analyser;

 private:
  // What the last search for a record has learnt.
  struct Search {
    uint64_t milliseconds = 0;            // That the last compile took.
    std::optional<Digest> currentInputs;  // The latest set of files that is as it was.
    Digest wantedRecord;                  // The key that was missing for that set.
    std::string changedInput;             // Why the latest set is not current.
    std::vector<Digest> walkedShapes;
    std::string obstacle;        // To the walk of the latest shape.
    bool textMayBeSame = false;  // The walks have not shown that it differs.
    bool needsListing = false;
  };

  std::optional<Analysis> currentAnalysis(const Inputs& inputs, const Digest& id);
  std::optional<CompileResult> reuseWithoutProcess();
  std::optional<CompileResult> searchRecords();
  std::optional<CompileResult> reuseByNames(const Inputs& inputs, const Digest& id);
  std::optional<CompileResult> reuseByDirectives(Inputs inputs, const Digest& id);
  std::optional<CompileResult> reuseByText(const Analysis& analysis, const Runner& runner);
  std::optional<CompileResult> adopt(const CompileRecord& record, const Digest& key);
  std::optional<CompileResult> refuseSwitchChanges(const Analysis& analysis, const Runner& runner);
  CompileResult compile(std::optional<Analysis> early, bool mayStop, const Runner& runner);
  std::string explain(const std::string& note);
  std::string whatChanged();

  const CompileRequest& request_;
  const CompileSetup& setup_;
  UnitCache& cache_;
  InputStore& inputs_;
  UnitRecords records_;
  Search search_;
  std::optional<std::vector<Diagnostic>> switchChanges_;  // Once a listing has been read.
};

}  // namespace kflags
