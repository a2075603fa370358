// Groups the sources by how they start, and makes the start of each pass.
#pragma once

#include "units/compiler_starts.h"
#include "units/option_cases.h"

namespace kflags {

// Sources that one compiler reads with the same options and values.
struct SourceGroup {
  std::vector<WalkStart> passes;
  std::vector<Case<size_t>> sources;  // Indices of the list, each with where it belongs here.
  // Where the compiler cannot run, within the conditions of the sources.
  std::vector<Case<Blocker>> failures;
};

class SourceGrouper {
 public:
  SourceGrouper(const Project& project, const MapRequest& request, SwitchSlots& slots,
                Comparisons& comparisons, Vocabulary& words, HeaderFinder& finder,
                BranchWalk& walk);

  // Asks the compilers. The groups refer to this object.
  std::vector<SourceGroup> group(const std::vector<ListedSource>& sources);

 private:
  // `query` and the values of `additions` are indices of `queries_`.
  struct Draft {
    size_t valueSet;
    std::optional<size_t> query;
    std::vector<Case<size_t>> additions;
    std::vector<Case<OptionItem>> includeFolders;
    std::vector<Case<Diagnostic>> unsetVariables;
    std::vector<Case<size_t>> sources = {};
  };
  using MacroTable = std::map<MacroId, const MacroHistory*>;

  Cases<size_t> draftsFor(const ListedSource& source);
  size_t queryFor(const ListedSource& source, const Options& options);
  SourceGroup finish(const Draft& draft);
  std::vector<SearchFolder> foldersOf(const Draft& draft, const CompilerStart& start) const;
  const MacroTable& tableOf(const std::string& lines);
  MacroEntries macrosOf(const Draft& draft, const CompilerStart& start, size_t pass);

  const Project& project_;
  const MapRequest& request_;
  SwitchSlots& slots_;
  Comparisons& comparisons_;
  Vocabulary& words_;
  HeaderFinder& finder_;
  BranchWalk& walk_;
  std::vector<CompilerQuery> queries_;
  std::vector<CompilerStart> answers_;
  std::map<std::string, size_t> queryIndex_;
  std::vector<Draft> drafts_;
  std::map<std::string, size_t> draftIndex_;
  std::deque<DirectiveFile> listings_;
  std::map<std::string, MacroTable> tables_;
  std::map<std::pair<size_t, std::optional<SpeltSwitches::Reader>>, MacroEntries> switchMacros_;
};

}  // namespace kflags
