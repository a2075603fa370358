#include "handle_win32.h"
// windows.h comes first.
#include <shellapi.h>

#include <array>
#include <atomic>
#include <map>
#include <thread>

#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"
#include "program_search.h"

namespace kflags {
namespace {

constexpr DWORD kWatchIntervalMs = 4;

std::atomic<bool> interrupted = false;

SECURITY_ATTRIBUTES inheritable() { return {sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE}; }

// Windows wants the variables sorted, and their names ignore letter case.
std::wstring environmentWith(const Strings& overrides) {
  std::map<std::string, std::string> all;
  const auto add = [&](const std::string& entry) {
    std::string name = entry.substr(0, entry.find('=', 1));
    std::transform(name.begin(), name.end(), name.begin(), toUpper);
    all[name] = entry;
  };
  wchar_t* inherited = GetEnvironmentStringsW();
  for (const wchar_t* entry = inherited; *entry != 0; entry += wcslen(entry) + 1)
    add(narrow(entry));
  FreeEnvironmentStringsW(inherited);
  std::for_each(overrides.begin(), overrides.end(), add);
  std::wstring block;
  for (const auto& [name, entry] : all) block += wide(entry) + L'\0';
  return block;
}

// The program's path and its command line.
std::pair<std::wstring, std::wstring> spelt(const Command& command) {
  if (command.isScript) {
    const std::string shell = environmentVariable("ComSpec").value_or("cmd.exe");
    return {wide(shell), wide(strf("\"{}\" /d /s /c \"{}\"", shell, command.args[0]))};
  }
  const std::string& name = command.args[0];
  const std::optional<std::string> path =
      findProgram(fileName(name) == name ? name : joinPath(command.folder, name));
  if (!path) throw Error(strf("cannot run {}: there is no such program", name));
  Strings args = command.args;
  args[0] = replaceAll(*path, "/", "\\");
  return {wide(args[0]), wide(windowsJoin(args))};
}

struct Pipe {
  Pipe() : Pipe(open()) {}
  explicit Pipe(std::array<HANDLE, 2> ends) : reader(ends[0]), writer(ends[1]) {}

  static std::array<HANDLE, 2> open() {
    std::array<HANDLE, 2> ends{};
    SECURITY_ATTRIBUTES attributes = inheritable();
    if (CreatePipe(ends.data(), &ends[1], &attributes, 1 << 20) == 0)
      throw cannot("make", "a pipe");
    return ends;
  }

  // Reads what is there, and never waits.
  void drainTo(std::string& out) const {
    DWORD size = 0;
    if (PeekNamedPipe(reader.get(), nullptr, 0, nullptr, &size, nullptr) == 0 || size == 0) return;
    const size_t used = out.size();
    out.resize(used + size);
    ReadFile(reader.get(), out.data() + used, size, &size, nullptr);
    out.resize(used + size);
  }

  Handle reader;
  Handle writer;
};

// A process in a job of its own. Until release(), all in the job end when this does, or kflags.
class Child {
 public:
  // `streams` are standard input, output and error; none, to share those of kflags.
  Child(const Command& command, std::vector<HANDLE> streams)
      : job_(CreateJobObjectW(nullptr, nullptr)), process_(start(command, std::move(streams))) {}

  [[nodiscard]] bool waitFor(DWORD milliseconds) const {
    return WaitForSingleObject(process_.get(), milliseconds) == WAIT_OBJECT_0;
  }

  [[nodiscard]] uint64_t peakMemory() const {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION usage{};
    QueryInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &usage, sizeof usage,
                              nullptr);
    return usage.PeakJobMemoryUsed;
  }

  // Returns the exit code. A server that the process has started, such as sccache, lives on.
  [[nodiscard]] int release() const {
    setLimits(0);
    DWORD code = 0;
    GetExitCodeProcess(process_.get(), &code);
    return static_cast<int>(code);
  }

 private:
  void setLimits(DWORD flags) const {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = flags;
    SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  }

  [[nodiscard]] HANDLE start(const Command& command, std::vector<HANDLE> streams) const {
    auto [program, line] = spelt(command);
    if (line.size() >= kLongestText)
      throw Error(strf("cannot run {}: its command line is too long for Windows", command.args[0]));
    STARTUPINFOEXW startup{};
    startup.StartupInfo.cb = sizeof startup;
    std::array<void*, 32> attributes{};
    if (!streams.empty()) {
      startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
      startup.StartupInfo.hStdInput = streams[0];
      startup.StartupInfo.hStdOutput = streams[1];
      startup.StartupInfo.hStdError = streams[2];
      // Without this list, the child would also inherit the pipes of other threads' children.
      sortUnique(streams);
      SIZE_T size = sizeof attributes;
      startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
      InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
      UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                streams.data(), streams.size() * sizeof(HANDLE), nullptr, nullptr);
    }
    PROCESS_INFORMATION started{};
    if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                       CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                       environmentWith(command.environment).data(),
                       command.folder.empty() ? nullptr : wide(command.folder).c_str(),
                       &startup.StartupInfo, &started) == 0) {
      throw cannot("run", command.args[0]);
    }
    setLimits(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
    AssignProcessToJobObject(job_.get(), started.hProcess);
    ResumeThread(Handle(started.hThread).get());
    return started.hProcess;
  }

  Handle job_;
  Handle process_;
};

HANDLE openInput(const Command& command) {
  SECURITY_ATTRIBUTES attributes = inheritable();
  return CreateFileW(wide(command.input.empty() ? "NUL" : command.input).c_str(), GENERIC_READ,
                     FILE_SHARE_READ | FILE_SHARE_WRITE, &attributes, OPEN_EXISTING, 0, nullptr);
}

}  // namespace

ProcessResult runProcess(const Command& command, const Watcher& watcher) {
  throwIfInterrupted();
  const Handle input(openInput(command));
  const Pipe output;
  const Pipe errors;
  const Child child(command, {input.get(), output.writer.get(),
                              (command.streams == Streams::kApart ? errors : output).writer.get()});
  ProcessResult result;
  for (bool exited = false; !exited;) {
    exited = child.waitFor(kWatchIntervalMs);
    throwIfInterrupted();
    output.drainTo(result.output);
    errors.drainTo(result.errors);
    if (!exited && watcher && watcher(result.output + result.errors)) {
      result.stopped = true;
      return result;
    }
  }
  result.peakMemory = child.peakMemory();
  result.exitCode = child.release();
  return result;
}

// Ctrl-C reaches the child by the console.
int runAttached(const Command& command) {
  const Handle input(openInput(command));
  std::vector<HANDLE> streams;
  if (!command.input.empty())
    streams = {input.get(), GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE)};
  const Child child(command, std::move(streams));
  static_cast<void>(child.waitFor(INFINITE));
  return child.release();
}

DetachedProcess::DetachedProcess(const Command& command) {
  throw Error(strf("kflags for Windows cannot run {} in the background", command.args[0]));
}

std::optional<int> DetachedProcess::exitCode() const { return id_; }

void exitProcess(int exitCode) { std::_Exit(exitCode); }

void exitInterrupted() { ExitProcess(CONTROL_C_EXIT); }

// Windows cannot replace a process, so this one waits.
void becomeProcess(const Strings& args) { ExitProcess(runAttached({args})); }

Strings foldersOnPath() {
  const std::string list = replaceAll(environmentVariable("PATH").value_or(""), "\"", "");
  Strings folders;
  for (const std::string_view folder : split(list, ';')) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

// Only an .exe will do: cmd.exe would interpret the arguments of a batch file.
std::optional<std::string> programAt(const std::string& path) {
  const std::string file = lowered(path).ends_with(".exe") ? path : path + ".exe";
  return statusOf(file).isFile() ? std::optional(absolutePath(file)) : std::nullopt;
}

std::string lastSystemError() {
  const DWORD cause = GetLastError();
  std::string text = textFrom([&](wchar_t* buffer, DWORD size) {
    return FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                          cause, 0, buffer, size / 2, nullptr);
  });
  return text.erase(text.find_last_not_of(". \r\n") + 1);
}

std::string ownExecutable() {
  return realPath(textFrom(
      [](wchar_t* buffer, DWORD size) { return GetModuleFileNameW(nullptr, buffer, size); }));
}

std::optional<std::string> environmentVariable(const std::string& name) {
  const wchar_t* value = _wgetenv(wide(name).c_str());
  return value != nullptr ? std::optional(narrow(value)) : std::nullopt;
}

// The C library passes the change on to the system's own copy of the variables.
void setEnvironmentVariable(const std::string& name, const std::optional<std::string>& value) {
  _wputenv(wide(strf("{}={}", name, value.value_or(""))).c_str());
}

std::string calledName(int /*count*/, char** /*values*/) { return ownExecutable(); }

// The arguments of main have lost what the ANSI code page lacks.
Strings programArguments(int /*count*/, char** /*values*/) {
  int count = 0;
  wchar_t** values = CommandLineToArgvW(GetCommandLineW(), &count);
  Strings args;
  for (int i = 1; i < count; ++i) args.push_back(narrow(values[i]));
  LocalFree(values);
  return args;
}

std::optional<uint64_t> availableMemory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  return GlobalMemoryStatusEx(&status) != 0 ? std::optional<uint64_t>(status.ullAvailPhys)
                                            : std::nullopt;
}

unsigned usableCores() { return std::max(1U, std::thread::hardware_concurrency()); }

void reserveStandardStreams() {}  // A new file never takes their place.

void catchInterrupts() {
  SetConsoleCtrlHandler(
      [](DWORD /*event*/) -> BOOL {
        interrupted = true;
        return TRUE;
      },
      TRUE);
}

void throwIfInterrupted() {
  if (interrupted) throw Interrupted();
}

}  // namespace kflags
