// One unit's walk. walker.cpp starts it and shares its parts, and walk.cpp follows each line.
#pragma once

#include "walk/branches.h"
#include "walk/trace.h"

namespace kflags {

// The table has a change of this name once the unit has included a copy of a `#pragma once` file.
inline constexpr std::string_view kCopyMark = "copy of a header";

// Whether the operands of a #define or #undef start with a name that every compiler takes whole.
bool startsWithMacroName(Tokens operands);

// The walk of one outermost #include, which other units may replay, in this process or a later one.
struct SharedWalk {
  // A search for a header. The walk holds only for a unit that gets the same answer.
  struct Question {
    std::string includer;
    std::string header;
    FoundHeader answer;

    static auto fields(auto& self) { return std::tie(self.includer, self.header, self.answer); }
  };

  std::vector<Question> questions;
  std::vector<MacroChange> changes;
  Digest changesHash;
  ReaderCounts readers;  // At its end.
  TraceSummary trace;
  std::optional<Obstacle> obstacle;  // A walk that has one is not stored.

  static auto fields(auto& self) {
    return std::tie(self.questions, self.changes, self.changesHash, self.readers, self.trace);
  }
};

struct Walker::Shared {
  Shared(WalkSettings walkSettings, const SymbolTable& symbolTable);

  const WalkSettings settings;
  const SymbolTable& symbols;
  const StartingWords starting;
  const Outline earlyMacros;
  const Outline header;

  std::mutex mutex;
  std::unordered_multimap<std::string, std::shared_ptr<const SharedWalk>> walks;  // By key.
  size_t changeCount = 0;                                                         // In `walks`.
};

class Walk {
 public:
  Walk(Walker::Shared& shared, const WalkedUnit& unit);

  Fingerprint run();

 private:
  using Line = Outline::Line;

  struct File {
    const Outline& outline;
    const std::string& path;
    bool isGenerated;  // Its code holds the constants, which count where they are named.
    IndentationWatch indentation = {};
  };

  void start();
  void share(std::string_view what, const std::function<void()>& walk);
  std::shared_ptr<const SharedWalk> recall(const Digest& key);
  bool replay(const SharedWalk& known);
  std::shared_ptr<const SharedWalk> record(const Digest& key, const std::function<void()>& walk);

  void walkFile(File file);
  void walkLines(File& file, size_t first, size_t end);
  void walkLine(File& file, const Line& line);
  void addWarnings(const File& file, const Line& line);
  size_t walkConditional(File& file, size_t at);
  std::optional<bool> test(const File& file, const Line& line);
  Branches startBranches();
  void walkBranch(Branches& branches, const std::function<void()>& walk);
  void changeMacro(const File& file, const Line& line);
  void followPragma(const File& file, const Line& line);
  void followInclude(const File& file, const Line& line);
  void include(const std::string& includer, const std::string& header);
  void enterProject(const FoundHeader& found);

  Walker::Shared& shared_;
  const WalkedUnit& unit_;
  Detail detail_;
  MacroTable table_;
  Trace outerTrace_;
  Trace* trace_ = &outerTrace_;
  SharedWalk* recording_ = nullptr;
  size_t nesting_ = 0;         // Of files and conditionals together.
  size_t includesInCall_ = 0;  // The open #include lines that stand within parentheses.

  // Covers the settings, the installed headers, and the table's first `hashedChanges_` changes.
  Digest stateHash_;
  size_t hashedChanges_ = 0;
  std::vector<std::shared_ptr<const SharedWalk>> parts_;  // The table points into these.
};

}  // namespace kflags
