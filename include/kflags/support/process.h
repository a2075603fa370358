// Child processes, the environment, and Ctrl-C.
#pragma once

#include <exception>
#include <functional>
#include <optional>

#include "kflags/support/platform.h"
#include "kflags/support/text.h"

namespace kflags {

enum class Streams { kMerged, kApart };

// A program and its arguments.
struct Command {
  Strings args;
  std::string folder = {};   // Where it runs; the current folder if empty.
  Strings environment = {};  // NAME=value, on top of this process's own.

  // The one argument is a user's line for the system's shell. Otherwise no shell is involved.
  bool isScript = false;
  Streams streams = Streams::kMerged;
  std::string input = {};  // A file to use as standard input.
  bool isRemote = false;   // The process only waits for another machine.
};

inline Command withStreamsApart(Command command) {
  command.streams = Streams::kApart;
  return command;
}

// A command as this system's shell would take it, to show to the user.
inline std::string commandLine(const Strings& args) {
  return kWindows ? windowsJoin(args) : shellJoin(args);
}

struct ProcessResult {
  int exitCode = 0;  // 128 + the number of the signal, if one ended it.
  int signal = 0;
  bool stopped = false;  // The Watcher ended the process.
  std::string output;    // Standard output and, unless it is kept apart, standard error.
  std::string errors;
  uint64_t peakMemory = 0;  // In bytes: of the largest process, and on Windows of all together.

  [[nodiscard]] bool ok() const { return exitCode == 0 && !stopped; }
};

// Called every few milliseconds with all output so far. Returning true ends the process and all
// that it started.
using Watcher = std::function<bool(const std::string& output)>;

// Waits for the command and captures what it prints. Throws an Error if it cannot be started, and
// Interrupted after Ctrl-C, once it and its descendants are gone. They also end if this process is
// killed. Safe on any thread.
ProcessResult runProcess(const Command& command, const Watcher& watcher = {});

// Runs the command as a shell would: with this process's terminal and streams, but for an `input`
// that is given. Returns the exit code. After Ctrl-C it waits for the command to end, and throws.
int runAttached(const Command& command);

// A process that outlives this one. It has no terminal and none of this process's open files, so
// nobody who waits for those is kept waiting. On Windows, the constructor throws an Error.
class DetachedProcess {
 public:
  explicit DetachedProcess(const Command& command);
  [[nodiscard]] std::optional<int> exitCode() const;  // Nothing while it runs.

 private:
  int id_ = 0;
};

// The cache starts processes through a Runner, so that they can be logged or faked.
using Runner = std::function<ProcessResult(const Command& command, const Watcher& watcher)>;

// The messages of a failed tool, with a line on how it ended if the messages do not say.
std::string failureMessages(const Command& command, const ProcessResult& result);

// Ends this process without running destructors or flushing streams.
[[noreturn]] void exitProcess(int exitCode);

// Hands this process, with its terminal and exit code, over to a program.
[[noreturn]] void becomeProcess(const Strings& args);

// Ends this process as the signal that it has caught would have, so that a shell script stops too.
[[noreturn]] void exitInterrupted();

Strings foldersOnPath();

// An absolute path for a name on PATH or for a path; nothing if no program is there. For a compiler
// link, it gives the compiler behind the link.
std::optional<std::string> findProgram(const std::string& name);

Strings programArguments(int count, char** values);  // main's, without argv[0].
std::string calledName(int count, char** values);    // The name or path that started this process.
std::string ownExecutable();
std::optional<std::string> environmentVariable(const std::string& name);
// With no value, removes the variable. No other thread may be running.
void setEnvironmentVariable(const std::string& name, const std::optional<std::string>& value);
// The bytes of memory that are free now, within a container's limit. Nothing if that is not known.
std::optional<uint64_t> availableMemory();
unsigned usableCores();  // No more than a container's quota allows.

// Occupies the descriptor of each closed standard stream. Otherwise the next file to be opened
// would take that descriptor, and get what is printed.
void reserveStandardStreams();

struct Interrupted : std::exception {};

// From here on, Ctrl-C and requests to terminate make runProcess and throwIfInterrupted throw.
void catchInterrupts();
void throwIfInterrupted();

}  // namespace kflags
