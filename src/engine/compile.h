// Brings one unit's output up to date.
//
//   unit key (compiler, options, source's name) -> the sets of files that the unit has read
//   files + meaning of the symbols that they mention -> outcome       the first tier
//   files + preprocessed text of every pass          -> outcome       the second tier
#pragma once

#include "analysis.h"

namespace kflags {

// A finished compile.
struct Outcome {
  Digest inputs;
  std::vector<Symbol> symbols;
  Digest content;
  std::string messages;

  // A host compile keeps no preprocessed text. These two can make it again, should it be needed.
  Digest header;
  Strings early;
  bool textIsKnown = false;

  static auto fields(auto& self) {
    return std::tie(self.inputs, self.symbols, self.content, self.messages, self.header, self.early,
                    self.textIsKnown);
  }
};

class CompileStep {
 public:
  CompileStep(Workspace& workspace, const Unit& unit);

  // The first tier, which starts no process. True if that has put the output in place.
  bool reuse();

  // The files and symbols of a cached compile of this variant, without its text.
  std::optional<Analysis> recall();

  // The second tier, and then the compiler.
  void run();

  [[nodiscard]] const StepResult& result() const { return result_; }
  [[nodiscard]] const Unit& unit() const { return unit_; }
  [[nodiscard]] const Digest& key() const { return key_; }  // The same in variants that may share.

  // For starting long jobs first. Valid after reuse().
  [[nodiscard]] uint64_t expectedMilliseconds() const;

 private:
  bool findOutcome(
      const std::function<bool(const Analysis&, const Outcome&, const Digest&)>& accept);
  bool adopt(const Outcome& outcome, const Digest& key);
  bool reuseByText(const Analysis& analysis);
  bool changesSwitch(const Analysis& analysis);

  void compile(std::optional<Analysis> early, bool mayReuse);
  void remember(const Analysis& analysis, const Digest& content, const std::string& messages,
                uint64_t milliseconds);
  void recordHistory(const Digest& outcome);
  [[nodiscard]] std::optional<Outcome> latestOutcome(const Digest& inputs) const;
  [[nodiscard]] std::string explain() const;

  Workspace& workspace_;
  Session& session_;
  const Unit& unit_;
  const Recipe& recipe_;
  Digest key_;
  StepResult result_;

  // What the last call of reuse() found.
  uint64_t lastMilliseconds_ = 0;
  std::optional<Digest> currentInputs_;  // The latest set of files that is as it was.
  Digest wantedOutcome_;                 // The key that was missing for that set.
  std::string changedInput_;             // Why the latest set is not current.
  bool checkedChanges_ = false;
};

}  // namespace kflags
