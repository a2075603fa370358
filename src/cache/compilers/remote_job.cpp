#include "compilers/remote_job.h"

#include "compilers/compile_needs.h"

namespace kflags {
namespace {

constexpr const char* kRemoteJobArgument = "--run-remote-job";
constexpr const char* kJobFile = "job";
constexpr const char* kReplyFile = "reply";

struct RemoteJob {
  CompileNeeds needs;
  std::string scratch;  // As the command has it. The other machine puts its own in that place.
  Strings outputs;      // Their names in the scratch folder.

  static auto fields(auto& self) { return std::tie(self.needs, self.scratch, self.outputs); }
};

struct RemoteReply {
  std::string obstacle;  // If not empty, why the compiler did not run.
  int exitCode = 0;
  std::string messages = {};
  Strings outputs = {};  // The bytes of each, if the compiler has succeeded.

  static auto fields(auto& self) {
    return std::tie(self.obstacle, self.exitCode, self.messages, self.outputs);
  }
};

// kflags may be installed only on this machine. It needs nothing but the C library.
std::string sharedExecutable(const std::string& sharedFolder) {
  static std::mutex mutex;
  static Strings copies;
  const std::lock_guard lock(mutex);
  std::string path = joinPath(sharedFolder, "kflags");
  if (contains(copies, path)) return path;
  const std::string own = readFile(ownExecutable());
  if (tryReadFile(path) != own) writeFile(path, own, FileMode::kExecutable);
  return copies.emplace_back(path);
}

RemoteReply runJobHere(const RemoteJob& job, Strings args) {
  if (std::string unmet = job.needs.unmetHere(); !unmet.empty()) return {std::move(unmet)};
  const TempFolder scratch{scratchParent()};
  for (std::string& word : args) word = replaceAll(word, job.scratch, scratch.path());
  const ProcessResult result = runProcess({args, job.needs.folder, temporariesIn(scratch.path())});
  RemoteReply reply{"", result.exitCode, replaceAll(result.output, scratch.path(), job.scratch)};
  for (const std::string& name : result.ok() ? job.outputs : Strings())
    reply.outputs.push_back(readFile(scratch / name));
  return reply;
}

}  // namespace

std::optional<ProcessResult> runRemoteJob(const Command& compile, const std::string& output,
                                          CompilerRun& run) {
  const CompileLauncher& launcher = run.request.launcher;
  const TempFolder exchange(launcher.sharedFolder);
  const RemoteJob job{CompileNeeds::of(run.request.setup, *run.knownInputs, launcher.sharedFolder),
                      run.scratch.path(),
                      {std::string(fileName(output)), std::string(kDepfile)}};
  writeFile(exchange / kJobFile, encode(job));
  Command prefixed{{sharedExecutable(launcher.sharedFolder), kRemoteJobArgument, exchange.path()},
                   compile.folder};
  extend(prefixed.args, compile.args);
  prefixed = launcher.before(std::move(prefixed), "");
  // srun would hand the secrets in these to every node.
  extend(prefixed.environment, {"KFLAGS_REMOTE_CACHE=", "KFLAGS_REMOTE_TOKEN="});
  const ProcessResult ended = run.runner(prefixed, {});

  std::optional<RemoteReply> reply =
      decode<RemoteReply>(tryReadFile(exchange / kReplyFile).value_or(""));
  if (!reply || !reply->obstacle.empty()) {
    run.launcherFault = reply ? "on the other machine, " + reply->obstacle
                              : oneLine(trim(failureMessages(prefixed, ended)));
    return std::nullopt;
  }
  for (size_t i = 0; i < reply->outputs.size(); ++i)
    writeFile(run.scratch / job.outputs.at(i), reply->outputs[i]);
  return ProcessResult{reply->exitCode, 0, false, std::move(reply->messages), ""};
}

std::optional<int> serveRemoteJob(const Strings& arguments) {
  if (arguments.size() < 3 || arguments[0] != kRemoteJobArgument) return std::nullopt;
  const std::optional<RemoteJob> job =
      decode<RemoteJob>(readFile(joinPath(arguments[1], kJobFile)));
  if (!job) throw Error("the job is of another release of kflags");
  // The variable comes from the first machine.
  if (!statusOf(environmentVariable("TMPDIR").value_or("")).isFolder())
    setEnvironmentVariable("TMPDIR", std::nullopt);
  catchInterrupts();
  RemoteReply reply;
  try {
    reply = runJobHere(*job, {arguments.begin() + 2, arguments.end()});
  } catch (const Error& failure) {
    reply.obstacle = failure.what();
  }
  writeFile(joinPath(arguments[1], kReplyFile), encode(reply));
  return 0;
}

}  // namespace kflags
