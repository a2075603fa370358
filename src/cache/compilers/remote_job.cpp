#include "compilers/remote_job.h"

#include "kflags/toolchain/compilers.h"

namespace kflags {
namespace {

constexpr const char* kRemoteJobArgument = "--run-remote-job";
constexpr const char* kJobFile = "job";
constexpr const char* kReplyFile = "reply";

struct RemoteJob {
  std::string folder;
  Strings variables;  // Those that compilers read.
  std::vector<HashedFile> files;

  static auto fields(auto& self) { return std::tie(self.folder, self.variables, self.files); }
};

struct RemoteReply {
  std::string difference;  // If not empty, why the compiler did not run.
  int exitCode = 0;
  int signal = 0;
  std::string output = {};

  static auto fields(auto& self) {
    return std::tie(self.difference, self.exitCode, self.signal, self.output);
  }
};

// kflags may be installed only on this machine. It needs nothing but the C library.
std::string sharedExecutable(const std::string& sharedFolder) {
  static std::mutex mutex;
  static Strings copies;
  const std::lock_guard lock(mutex);
  std::string path = joinPath(sharedFolder, joined("kflags", kProgramSuffix));
  if (contains(copies, path)) return path;
  const std::string own = readFile(ownExecutable());
  if (tryReadFile(path) != own) writeFile(path, own, FileMode::kExecutable);
  return copies.emplace_back(path);
}

std::string differenceFrom(const RemoteJob& job) {
  for (const HashedFile& file : job.files) {
    const std::string path = joinPath(job.folder, file.path);
    if (file.status.isFile() && statusOf(path) == file.status) continue;
    Digest content;
    if (!viewFile(path, [&](std::string_view bytes) { content = hashOf(bytes); }))
      return "the other machine cannot read " + path;
    if (content != file.digest) return "the other machine has another " + path;
  }
  return compileEnvironment(Language::kCuda) == job.variables
             ? ""
             : "the other machine has other variables for the compiler, such as CPATH";
}

}  // namespace

std::optional<ProcessResult> runRemoteJob(const Command& compile, CompilerRun& run) {
  const CompileLauncher& launcher = run.request.launcher;
  writeFile(run.scratch / kJobFile,
            encode(RemoteJob{compile.folder, compileEnvironment(Language::kCuda), run.knownFiles}));
  Command job{{sharedExecutable(launcher.sharedFolder), kRemoteJobArgument, run.scratch.path()},
              compile.folder};
  extend(job.args, compile.args);
  job = launcher.before(std::move(job), "");
  const ProcessResult prefix = run.runner(job, {});
  std::optional<RemoteReply> reply =
      decode<RemoteReply>(tryReadFile(run.scratch / kReplyFile).value_or(""));
  run.launcherFault = reply ? reply->difference : oneLine(trim(failureMessages(job, prefix)));
  if (!reply || !reply->difference.empty()) return std::nullopt;
  return ProcessResult{reply->exitCode, reply->signal, false, std::move(reply->output), ""};
}

std::optional<int> serveRemoteJob(const Strings& arguments) {
  if (arguments.size() < 3 || arguments[0] != kRemoteJobArgument) return std::nullopt;
  const std::optional<RemoteJob> job =
      decode<RemoteJob>(readFile(joinPath(arguments[1], kJobFile)));
  if (!job) throw Error("the job is of another release of kflags");
  catchInterrupts();
  RemoteReply reply{differenceFrom(*job)};
  if (reply.difference.empty()) {
    const TempFolder scratch{scratchParent()};
    const ProcessResult result = runProcess(
        {{arguments.begin() + 2, arguments.end()}, job->folder, temporariesIn(scratch.path())});
    reply = {"", result.exitCode, result.signal, result.output};
  }
  writeFile(joinPath(arguments[1], kReplyFile), encode(reply));
  return 0;
}

}  // namespace kflags
