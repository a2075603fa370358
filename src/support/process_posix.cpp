#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "descriptor_posix.h"
#include "guardian_posix.h"
#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"
#include "kflags/support/quotas.h"
#include "program_search.h"

namespace kflags {
namespace {

constexpr int kWatchIntervalMs = 4;
constexpr int kInterruptIntervalMs = 50;
constexpr size_t kPipeCapacity = 64 << 10;  // Linux's default.

std::atomic<int> caughtSignal = 0;

std::vector<char*> pointersTo(const Strings& texts) {
  std::vector<char*> pointers;
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Strings environmentWith(const Strings& overrides) {
  Strings all = overrides;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    const auto replaces = [&](const std::string& other) { return other.starts_with(name); };
    if (std::none_of(overrides.begin(), overrides.end(), replaces)) all.emplace_back(text);
  }
  return all;
}

// Destroys the actions.
pid_t spawn(const Command& command, posix_spawn_file_actions_t& actions, short flags) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, flags);
  const Strings environment = environmentWith(command.environment);
  const Strings args = command.isScript ? Strings{"/bin/sh", "-c", command.args[0]} : command.args;
  pid_t id = 0;
  const int failure = posix_spawnp(&id, args[0].c_str(), &actions, &attributes,
                                   pointersTo(args).data(), pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  if (failure != 0) throw cannot("run", command.args[0]);
  return id;
}

struct Pipe {
  Pipe() : Pipe(open()) {}
  explicit Pipe(std::array<int, 2> ends) : reader(ends[0]), writer(ends[1]) {}

  static std::array<int, 2> open() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannot("make", "a pipe");
    return ends;
  }

  // Reads all that the pipe holds, and closes the pipe at its end.
  void drainTo(std::string& out) {
    std::array<char, kPipeCapacity> buffer;
    const ssize_t got = ::read(reader.get(), buffer.data(), buffer.size());
    if (got > 0) out.append(buffer.data(), got);
    if (got == 0 || (got < 0 && errno != EINTR)) reader.close();
  }

  Descriptor reader;
  Descriptor writer;
};

// A child that leads its own process group can be ended with all that it started. One that stays in
// this process's group may use the terminal, and gets its Ctrl-C and Ctrl-Z.
enum class Group { kOwn, kShared };

class Child {
 public:
  // With no `input`, it shares the standard input of this process.
  Child(const Command& command, const std::string& input, int output, int errors, Group group) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (!input.empty())
      posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    if (!command.folder.empty()) {
      posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
    }
    id_ = spawn(command, actions, group == Group::kOwn ? POSIX_SPAWN_SETPGROUP : 0);
    guardGroup(id_);
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (id_ == 0) return;
    killGroup(id_);
    wait();
  }

  void askToEnd() const { kill(id_, SIGTERM); }

  // True once it has exited, which a daemon that inherited its pipes would otherwise hide.
  // Without WNOHANG among the options, it waits for that or for a signal.
  [[nodiscard]] bool hasExited(int options = WNOHANG) const {
    siginfo_t info{};
    if (waitid(P_PID, id_, &info, WEXITED | WNOWAIT | options) != 0) return errno != EINTR;
    return info.si_pid != 0;
  }

  int wait(rusage* usage = nullptr) {
    releaseGroup(id_);
    int status = 0;
    while (wait4(id_, &status, 0, usage) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status;
  }

 private:
  pid_t id_ = 0;
};

int exitCodeOf(int status) {
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

ProcessResult runProcess(const Command& command, const Watcher& watcher) {
  throwIfInterrupted();
  startGuardian();
  Pipe output;
  Pipe errors;
  Child child(command, command.input.empty() ? "/dev/null" : command.input, output.writer.get(),
              (command.streams == Streams::kApart ? errors : output).writer.get(), Group::kOwn);
  output.writer.close();
  errors.writer.close();

  ProcessResult result;
  const auto watcherSaysStop = [&] {
    if (!watcher) return false;
    return result.errors.empty() ? watcher(result.output) : watcher(result.output + result.errors);
  };
  while (output.reader.isOpen() || errors.reader.isOpen()) {
    const bool exited = child.hasExited();
    std::array<pollfd, 2> pipes = {
        {{output.reader.get(), POLLIN, 0}, {errors.reader.get(), POLLIN, 0}}};
    const int ready =
        poll(pipes.data(), pipes.size(), watcher ? kWatchIntervalMs : kInterruptIntervalMs);
    throwIfInterrupted();
    if (ready == 0 && exited) break;
    if (pipes[0].revents != 0) output.drainTo(result.output);
    if (pipes[1].revents != 0) errors.drainTo(result.errors);
    if (watcherSaysStop()) {
      result.stopped = true;
      return result;
    }
  }
  // It may go on without its output, as under `>/dev/null 2>&1`.
  for (unsigned pause = 20; !child.hasExited(); pause = std::min(pause + pause / 4, 1000U)) {
    usleep(pause);
    throwIfInterrupted();
    result.stopped = watcherSaysStop();
    if (result.stopped) return result;
  }
  rusage usage{};
  const int status = child.wait(&usage);
  result.peakMemory = static_cast<uint64_t>(usage.ru_maxrss) << 10;
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result.exitCode = exitCodeOf(status);
  return result;
}

int runAttached(const Command& command) {
  throwIfInterrupted();
  startGuardian();
  Child child(command, command.input, STDOUT_FILENO, STDERR_FILENO, Group::kShared);
  // A compiler that is asked to end removes its unfinished files.
  while (!child.hasExited(0)) {
    if (caughtSignal != 0) child.askToEnd();
  }
  const int exitCode = exitCodeOf(child.wait());
  throwIfInterrupted();
  return exitCode;
}

DetachedProcess::DetachedProcess(const Command& command) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  id_ = spawn(command, actions, POSIX_SPAWN_SETSID);
}

std::optional<int> DetachedProcess::exitCode() const {
  int status = 0;
  return waitpid(id_, &status, WNOHANG) == id_ ? std::optional(exitCodeOf(status)) : std::nullopt;
}

void exitProcess(int exitCode) {
  finishGuardian();
  std::_Exit(exitCode);
}

void exitInterrupted() {
  finishGuardian();
  std::signal(caughtSignal, SIG_DFL);
  std::raise(caughtSignal);
  std::_Exit(128 + caughtSignal);  // The first process of a container is immune to the signal.
}

void becomeProcess(const Strings& args) {
  finishGuardian();
  execvp(args[0].c_str(), pointersTo(args).data());
  throw cannot("run", args[0]);
}

Strings foldersOnPath() {
  const std::string list = environmentVariable("PATH").value_or("");
  Strings folders;
  for (const std::string_view folder : split(list, ':'))
    folders.emplace_back(folder.empty() ? "." : folder);
  return folders;
}

std::optional<std::string> programAt(const std::string& path) {
  if (access(path.c_str(), X_OK) != 0 || !statusOf(path).isFile()) return std::nullopt;
  return absolutePath(path);
}

std::string calledName(int count, char** values) { return count > 0 ? values[0] : ""; }

Strings programArguments(int count, char** values) { return {values + 1, values + count}; }

std::string lastSystemError() { return std::generic_category().message(errno); }

std::string ownExecutable() { return realPath("/proc/self/exe"); }

std::optional<std::string> environmentVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

void setEnvironmentVariable(const std::string& name, const std::optional<std::string>& value) {
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
}

std::optional<uint64_t> availableMemory() { return memoryLeft(); }

unsigned usableCores() {
  cpu_set_t cores;
  const unsigned count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return std::min(count, cpuQuota().value_or(count));
}

// Opened for reading, so that a write still fails.
void reserveStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

void catchInterrupts() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { caughtSignal = signal; };
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  struct sigaction hangUp {};
  sigaction(SIGHUP, nullptr, &hangUp);
  if (hangUp.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // Respects nohup.

  // A closed pipe or a file size limit then fails the write instead of ending this process.
  action.sa_handler = [](int /*signal*/) {};
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaction(signal, &action, nullptr);
}

void throwIfInterrupted() {
  if (caughtSignal != 0) throw Interrupted();
}

}  // namespace kflags
