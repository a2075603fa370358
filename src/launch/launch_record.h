// Tells what became of a launched command: in the tally, in KFLAGS_LOG, and under KFLAGS_EXPLAIN.
#pragma once

#include "kflags/launch/tally.h"
#include "launched_command.h"

namespace kflags {

bool isVariableOn(const char* name);  // Whether it is set to anything but nothing or 0.

// Prints "kflags: " and the sentence, if KFLAGS_EXPLAIN is on.
void explainLaunch(const std::string& sentence);

// Nothing here throws, as no record is worth a failed compile.
class LaunchRecord {
 public:
  // With no `cacheFolder`, nothing is counted.
  LaunchRecord(LaunchedCommand asGiven, std::string cacheFolder);

  // Counts the command, or one of its compiles. `source` may be empty.
  void count(Launched outcome, const std::string& reason, const std::string& source = {});

  // Appends the command to the log, with the worst outcome that was counted. With none, the
  // launcher was disabled. Only the first call writes.
  void log();

 private:
  LaunchedCommand command_;
  std::string cacheFolder_;
  std::optional<Launched> worst_;
  std::string reason_;
  bool isLogged_ = false;
};

}  // namespace kflags
