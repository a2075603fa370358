#include "compiler_run.h"

#include "kflags/scan/depfile.h"
#include "library_run.h"

namespace kflags {

CompilerRun::CompilerRun(const CompileRequest& request, Goal goal, const Runner& runner)
    : request_(request),
      setup_(request.setup),
      runner_(runner),
      goal_(goal),
      output_(scratch_ / ("unit" + setup_.command.outputExtension)) {
  if (setup_.limits.isInPlaceOnly && goal == Goal::kCompile) {
    output_ = request.output;
    makeFolders(std::string(parentOf(output_)));
    removeEmpty(output_);  // An old one must not pass for the result.
  }
}

GeneratedPaths CompilerRun::generatedPaths() const {
  const std::string& folder = setup_.switches.folder;
  const std::string whole = joinPath(setup_.command.folder, folder);
  const Encoding encoding = setup_.command.pathEncoding();
  GeneratedPaths paths{{folder, whole}, setup_.switches.header, encoding};
  addOnce(paths.folders, afterRoundTrip(whole, encoding));
  return paths;
}

const ProcessResult& CompilerRun::runInProcess(Scanner& scanner, FileTable& files) {
  command_.args = setup_.start(goal_);
  LibraryRun run = runLibrary(setup_, request_.source,
                              {command_.args.begin() + 1, command_.args.end()}, scanner, files);
  if (run.result.ok) writeFile(output_, run.result.output);
  result_.exitCode = run.result.ok ? 0 : 1;
  result_.output = std::move(run.result.log);
  dependencies_ = std::move(run.dependencies);
  return result_;
}

// cl.exe gives full paths.
Strings CompilerRun::fromFolder(Strings paths) const {
  for (std::string& path : paths)
    path = std::string(pathWithin(path, command_.folder).value_or(path));
  return paths;
}

void CompilerRun::takeShownHeaders() {
  Strings& files = dependencies_.emplace(
      fromFolder(takeShownIncludes(result_.output, setup_.command.facts.includeNote)));
  // With not even the config header, the list was in other words than expected.
  if (!files.empty()) files.insert(files.begin(), request_.source);
}

const ProcessResult& CompilerRun::run(const std::function<bool()>& enough) {
  const CompileCommand& compiler = setup_.command;
  setup_.refuseHiddenHeader(request_.source);
  const Driver& driver = *compiler.driver;
  const bool isLaunched =
      goal_ == Goal::kCompile && !request_.launcher.empty() && !driver.printsItsFiles();
  command_ = {setup_.start(goal_), compiler.folder, temporariesIn(scratch_.path())};
  if (!compiler.given) extend(command_.environment, driver.variables());
  if (driver.printsItsFiles()) command_.streams = Streams::kApart;
  CompileJob job{compiler.language, compiler.product, request_.source,
                 output_,           scratch_.path(),  goal_};
  job.keepsText = setup_.limits.textDecides && !isLaunched;
  job.owner = compiler.given ? compiler.given->output : join(setup_.fixedOptions, " ");
  job = compiler.completed(std::move(job), request_.stableName);
  extend(command_.args, driver.arguments(job));
  if (isLaunched)
    command_ = launched(command_, {request_.launcher, setup_.key.hex(), mustCompile_});

  Watcher watcher;
  int sightings = 0;
  if (enough) {
    // The second sighting comes after a further read, which has the last of the messages.
    watcher = [&](const std::string& output) {
      if (sightings >= 2 || !driver.hasPreprocessed(scratch_.path()) || ++sightings < 2)
        return false;
      result_.output = output;
      return enough();
    };
  }
  printed_ = runner_(command_, watcher);
  driver.collect(job, printed_);
  result_ = printed_;
  result_.output = tidyMessages(result_.output + result_.errors, compiler.facts.messageEncoding,
                                {request_.source});
  if (goal_ == Goal::kCompile && result_.ok() && (compiler.reportsFigures || job.keepsFigures))
    result_.output += compiler.unprintedFigures(output_);
  if (goal_ == Goal::kCompile && job.keepsFigures) figures_ = takeFigures(result_.output);
  if (!compiler.facts.includeNote.empty()) takeShownHeaders();
  return result_;
}

Transcript CompilerRun::transcript() const {
  return {.exitCode = printed_.exitCode,
          .dependencies = tryReadFile(scratch_ / kDepfile).value_or(""),
          .output = printed_.output,
          .errors = printed_.errors,
          .generatedFolder = setup_.switches.folder};
}

Strings CompilerRun::dependencies() const {
  if (dependencies_) return *dependencies_;
  const Strings files = parseDepfile(
      decoded(tryReadFile(scratch_ / kDepfile).value_or(""), setup_.command.pathEncoding()));
  return kWindows ? fromFolder(files) : files;
}

Strings CompilerRun::passes() const {
  Strings paths;
  for (const FolderEntry& entry : listFolder(scratch_.path())) {
    if (entry.name.ends_with(".ii")) paths.push_back(scratch_ / entry.name);
  }
  return paths;
}

}  // namespace kflags
