// One unit's way through the cache.
//
//   unit key (compiler, options, source's name) -> the sets of files that the unit has read
//   files + meaning of the symbols that they mention -> record        the names tier
//   files + preprocessed text of every pass          -> record        the text tier
#pragma once

#include "analysis.h"

namespace kflags {

// A finished compile.
struct CompileRecord {
  Digest inputs;
  std::vector<Symbol> symbols;
  Digest content;
  std::string messages;
  // A host compile keeps no preprocessed text. These two can make it again, should it be needed.
  Digest header;
  Strings switchOptions;
  bool textIsKnown = false;

  static auto fields(auto& self) {
    return std::tie(self.inputs, self.symbols, self.content, self.messages, self.header,
                    self.switchOptions, self.textIsKnown);
  }
};

class UnitJob {
 public:
  UnitJob(const CompileRequest& request, InputStore& inputs, Scanner& scanner);

  Lookup lookUp();
  CompileResult finish(Claims& claims, const Runner& runner);

  // The files and symbols of a cached compile with these switches, without its text.
  std::optional<Analysis> recall();
  std::optional<Analysis> preprocess(const Runner& runner);  // Nothing if that fails.

  Analyser analyser;

 private:
  using Accept = std::function<bool(const Analysis&, const CompileRecord&, const Digest& key)>;

  bool findRecord(const Accept& accept);
  std::optional<CompileResult> reuseByNames();
  std::optional<CompileResult> reuseByText(const Analysis& analysis, const Runner& runner);
  std::optional<CompileRecord> latestIfSameText(const Analysis& analysis, const Runner& runner);
  std::optional<CompileResult> adopt(const CompileRecord& record, const Digest& key);
  std::optional<CompileResult> refuseSwitchChanges(const Analysis& analysis, const Runner& runner);
  CompileResult compile(std::optional<Analysis> early, bool mayStop, const Runner& runner);
  Digest remember(const Analysis& analysis, const Digest& content, const std::string& messages,
                  uint64_t milliseconds);
  [[nodiscard]] std::optional<CompileRecord> latestRecord(const Digest& inputs) const;
  std::string explain(const std::string& note);
  std::string whatChanged();

  const CompileRequest& request_;
  const CompileSetup& setup_;
  const SymbolTable& symbols_;
  InputStore& inputs_;
  Store& store_;
  Scanner& scanner_;
  Digest key_;
  bool checkedChanges_ = false;

  // What the last search for a record found.
  uint64_t lastMilliseconds_ = 0;
  std::optional<Digest> currentInputs_;  // The latest set of files that is as it was.
  Digest wantedRecord_;                  // The key that was missing for that set.
  std::string changedInput_;             // Why the latest set is not current.
};

}  // namespace kflags
