// One unit's walk.
#pragma once

#include "shared_walk.h"
#include "trace.h"

namespace kflags {

struct Walker::Shared {
  Shared(WalkSettings walkSettings, const SymbolTable& symbolTable);

  const WalkSettings settings;
  const SymbolTable& symbols;
  const StartingWords starting;
  const Outline earlyMacros;
  const Outline header;
  const bool asksForCallersLine;  // One of the macros from outside the sources does.

  std::mutex mutex;
  std::unordered_multimap<uint64_t, std::shared_ptr<const SharedWalk>> walks;
  size_t keptChanges = 0;  // In those.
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
  };

  void start();
  void share(uint64_t what, const std::function<void()>& walk);
  std::shared_ptr<const SharedWalk> recall(uint64_t key);
  bool replay(const SharedWalk& known);
  [[nodiscard]] Digest keptKey(uint64_t key) const;
  std::shared_ptr<const SharedWalk> record(uint64_t key, const std::function<void()>& walk);

  void walkFile(const File& file);
  void walkLines(const File& file, size_t first, size_t end);
  void walkLine(const File& file, const Line& line);
  size_t walkConditional(const File& file, size_t at);
  Truth test(const File& file, const Line& line);
  void walkBranch(const std::function<void()>& walk);
  void changeMacro(const File& file, const Line& line);
  void followPragma(const File& file, const Line& line);
  void include(const std::string& includer, const std::string& header);
  void enter(const std::string& includer, const std::string& header);
  void enterProject(const FoundHeader& found);
  void enterToolchain();

  Walker::Shared& shared_;
  const WalkedUnit& unit_;
  Digest identity_;  // Of the settings and the symbols, if walks are kept.
  Detail detail_;
  MacroTable table_;
  Trace outerTrace_;
  Trace* trace_ = &outerTrace_;
  SharedWalk* recording_ = nullptr;
  bool mayChangeSwitch_ = false;
  size_t nesting_ = 0;
  size_t doubts_ = 0;  // The open conditionals around the current line.

  // Covers the table up to `hashedChanges_`.
  uint64_t state_;
  size_t hashedChanges_ = 0;
  uint64_t shares_ = 0;
};

}  // namespace kflags
