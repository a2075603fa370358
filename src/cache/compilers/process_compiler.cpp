#include "compilers/remote_job.h"
#include "kflags/cache/unit_cache.h"
#include "kflags/scan/depfile.h"

namespace kflags {
namespace {

// cl.exe gives full paths.
Strings relativeTo(const std::string& folder, Strings paths) {
  for (std::string& path : paths) path = std::string(pathWithin(path, folder).value_or(path));
  return paths;
}

// Sets the run's messages and dependencies from what the compiler has printed and written so far.
void readProgress(CompilerRun& run, const CompileCommand& command, const std::string& printed) {
  const std::string& source = run.request.source;
  run.messages = tidyMessages(printed, command.facts.messageEncoding, {source});
  if (command.facts.includeNote.empty()) {
    run.dependencies = parseDepfile(
        decoded(tryReadFile(run.scratch / kDepfile).value_or(""), command.pathEncoding()));
    if (kWindows) run.dependencies = relativeTo(command.folder, std::move(run.dependencies));
    return;
  }
  run.dependencies =
      relativeTo(command.folder, takeShownIncludes(run.messages, command.facts.includeNote));
  // If not even the config header is there, the list was in other words than expected.
  if (!run.dependencies.empty()) run.dependencies.insert(run.dependencies.begin(), source);
}

}  // namespace

void ProcessCompiler::runOnce(CompilerRun& run) const {
  const CompileRequest& request = run.request;
  const ReuseLimits& limits = request.setup.limits;
  const Driver& driver = *command.driver;
  const bool compiles = run.goal == Goal::kCompile;
  const bool asksLauncher = run.launcherKey != Digest();
  const bool isRemoteJob = asksLauncher && request.launcher.isJobPrefix();
  std::string outputPath = run.scratch / ("unit" + command.outputExtension);
  if (compiles && limits.isInPlaceOnly) {
    outputPath = request.output;
    makeFolders(std::string(parentOf(outputPath)));
    removeEmpty(outputPath);  // An old file must not pass for the result.
  }

  const bool takesPrecompiled = !run.precompiledWords.empty();
  Command process{takesPrecompiled ? startWithoutForcedHeaders(run.goal) : start(run.goal),
                  command.folder, temporariesIn(run.scratch.path())};
  extend(process.args, run.precompiledWords);
  extend(process.args, run.furtherWords);
  if (driver.printsItsFiles()) process.streams = Streams::kApart;
  CompileJob job{command.language, command.product,    request.source,
                 outputPath,       run.scratch.path(), run.goal};
  // The proof of a host compiler's text also needs the macros.
  if (run.goal == Goal::kPreprocess && limits.textDecides && !command.compilesItsText())
    job.goal = Goal::kListDirectives;
  // Other caches refuse nvcc's --keep. Without it, the object names a temporary file.
  job.keepsText = limits.textDecides && (!asksLauncher || isRemoteJob);
  prepare(run, process, job);
  job = command.completed(std::move(job), request.stableName);
  complete(run, job, process);
  if (asksLauncher && !isRemoteJob)
    process = request.launcher.before(process, run.launcherKey.hex());

  // The second sighting comes after a further read of the pipes, which has the last messages.
  int sightings = 0;
  const Watcher stopsAtSameText = [&](const std::string& printed) {
    if (sightings >= 2 || !driver.hasPreprocessed(run.scratch.path()) || ++sightings < 2)
      return false;
    collect(run, {});
    readProgress(run, command, printed);
    return run.onPreprocessed();
  };
  const Watcher stopsAtMessage = [](const std::string& printed) { return !printed.empty(); };
  const Watcher watcher = takesPrecompiled     ? stopsAtMessage
                          : run.onPreprocessed ? stopsAtSameText
                                               : Watcher();
  std::optional<ProcessResult> ended =
      isRemoteJob ? runRemoteJob(process, job.output, run) : run.runner(process, watcher);
  if (!ended || ended->stopped) return;
  ProcessResult& result = *ended;
  driver.collect(job, result);
  collect(run, result);
  readProgress(run, command, result.output + result.errors);
  addUnlistedFiles(run);
  std::optional<std::string> bytes = compiles ? tryReadFile(job.output) : std::nullopt;
  run.exitCode = result.exitCode;
  run.isOk = result.ok() && (!compiles || bytes);
  run.hasRemovedOutput = compiles && !bytes;
  if (!run.isOk) {
    result.output = run.messages;
    run.messages = failureMessages(process, result);
  } else if (compiles) {
    run.output.bytes = std::move(bytes).value_or("");
    if (command.reportsFigures || job.keepsFigures)
      run.messages += command.unprintedFigures(job.output);
    if (job.keepsFigures) run.output.figures = takeFigures(run.messages);
  }
}

}  // namespace kflags
