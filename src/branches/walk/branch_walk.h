// Follows a unit's directives once, for all values of the switches.
//
// Each arm of a conditional is walked as if it were taken, and its changes to macros become
// conditional at the #endif. So a header's walk depends only on the macros that it reads, and it
// serves every unit that has the same.
#pragma once

#include <list>

#include "walk/header_finder.h"
#include "walk/if_evaluator.h"
#include "walk/macro_journal.h"

namespace kflags {

// How one pass of one compiler starts.
struct WalkStart {
  // What is known of a macro that no line has touched.
  enum class Knowledge {
    kFull,      // The compiler has listed its macros, and the libraries' headers are walked.
    kBuiltIns,  // A run-time compiler. Only names like those of its built-in macros are unknown.
    kNone,
  };

  Knowledge knowledge;
  size_t search;  // See HeaderFinder.
  MacroEntries macros = {};
  Strings forcedHeaders = {};
};

// What one walk of a file has met. The conditions are those within the file.
struct FileTrace {
  struct Include {
    const FileTrace* trace;
    Formula when;
  };
  struct Stop {
    Blocker blocker;
    Formula when;
  };

  std::optional<size_t> visit;  // In the map, for one of the project's own files.
  std::vector<Include> includes;
  std::vector<Stop> stops;
};

// Whether a compile may have such a macro, or lack it, whatever its compiler has listed: it is the
// config header's own, or depends on the kind of target.
inline bool isUnlistedMacro(std::string_view name) {
  return startsWithAny(name, "KFLAGS_ __PIC__ __pic__ __PIE__ __pie__");
}

class BranchWalk : DirectiveScope {
 public:
  BranchWalk(const Manifest& manifest, BranchMap& map, Comparisons& comparisons,
             HeaderFinder& finder);

  // The start must outlive the walks that follow.
  void prepare(const WalkStart& start);
  const FileTrace& walkUnit(const FoundFile& source);

  MacroHistories histories;
  MacroJournal macros{histories.untouched};

 private:
  struct Frame {
    const FoundFile& found;
    const DirectiveFile& directives;
    FileTrace trace = {};
    const DirectiveStep* step = nullptr;
    std::vector<size_t> conditionals = {};  // The first step of each that is open.
  };
  struct Replay {
    MacroEntries reads;
    MacroEntries changes;
    const FileTrace* trace;  // Null if the walk has met nothing of the project's.
  };

  Meanings meaningsOf(const Token& name) override;
  Formula hasHeader(std::string_view query, const std::string& name) override;
  [[nodiscard]] std::string place() const override;

  const FileTrace* walkFile(const FoundFile& found);
  void walkSteps(size_t first, size_t end, const Formula& when);
  size_t walkConditional(size_t first, const Formula& when);
  Formula truthOfArm(const DirectiveStep& arm);
  void mergeArm(const Formula& taken, const MacroEntries& changes);
  [[nodiscard]] bool isClaimed(MacroId macro);
  [[nodiscard]] bool isFixed(const Token& name) const;
  void take(const DirectiveStep& step, const Formula& when);
  void shiftSavedMacro(const DirectiveStep& step);
  void include(const DirectiveStep& step, const Formula& when);
  void enter(const FoundFile& found, const Formula& when);
  void missHeader(const std::string& name, const Formula& when);
  const FileTrace* traceOf(const FoundFile& found);
  void under(const Formula& condition, const std::function<void()>& action);
  void addPart(size_t region, const Formula& when);

  const Manifest& manifest_;
  BranchMap& map_;
  HeaderFinder& finder_;
  IfEvaluator evaluator_;
  const MacroId hasUnseenHeader_;  // Defined once a header that was not walked may have been read.
  std::unordered_map<WordId, Audience> fixedMacros_;
  const WalkStart* start_ = nullptr;
  size_t startMark_ = 0;
  std::deque<Frame> frames_;
  std::deque<FileTrace> traces_;
  std::map<std::tuple<const FoundFile*, size_t, WalkStart::Knowledge>, std::list<Replay>> replays_;
  std::set<WordId> lostMacros_;  // See DirectiveStep::Kind::kLoseMacro.
  size_t steps_ = 0;             // Of this unit.
  bool hasReadSwitch_ = false;   // In the current test.
};

}  // namespace kflags
