#include "invocation.h"

#include "kflags/scan/depfile.h"
#include "nvrtc_compile.h"

namespace kflags {
namespace {

Strings commandStart(const Workspace& workspace, const Recipe& recipe, const Strings& early,
                     const std::string& generated) {
  Strings args = recipe.command;
  extend(args, early);
  if (!recipe.profile->usesNvrtc)
    args.push_back("-D" + sharedObjectMacro(*workspace.definitions.variant.manifest));
  if (!recipe.profile->anchor.empty())
    args.push_back(strf("-D{}={}", anchorMacro(*workspace.definitions.variant.manifest),
                        recipe.profile->anchor));
  const Dialect& dialect = dialectOf(recipe.profile->backend());
  extend(args, dialect.includeFolder(generated));
  extend(args, dialect.forceInclude(
                   joinPath(generated, configHeaderName(*workspace.definitions.variant.manifest))));
  return args;
}

void checkNvccCanTake(const Workspace& workspace, const Unit& unit) {
  nvccPath(realPath(joinPath(workspace.session.project.folder, unit.source)));
  if (has(fileName(unit.source), ",")) {
    throw Error(strf("nvcc cannot compile {}, as its name has a comma", unit.source),
                "rename the file");
  }
}

}  // namespace

Strings compileCommand(const Workspace& workspace, const Unit& unit) {
  const Recipe& recipe = workspace.recipes[unit.profile];
  Strings args = commandStart(workspace, recipe, recipe.early, workspace.generated);
  const Profile& profile = *recipe.profile;
  extend(args, profile.driver().arguments({profile.language, profile.product, unit.source,
                                           joinPath(workspace.folder, unit.output)}));
  return args;
}

Invocation::Invocation(Workspace& workspace, const Unit& unit, Goal goal)
    : workspace_(workspace),
      unit_(unit),
      recipe_(workspace.recipes[unit.profile]),
      goal_(goal),
      generated_(workspace.generated),
      output_(scratch_ / strf("unit{}", recipe_.profile->outputExtension())),
      early_(recipe_.early) {
  if (recipe_.usesNvcc()) checkNvccCanTake(workspace, unit);
  if (recipe_.hasSideOutputs && goal == Goal::kCompile) {
    output_ = joinPath(workspace.session.project.folder, joinPath(workspace.folder, unit.output));
    makeFolders(std::string(parentOf(output_)));
  }
}

void Invocation::useHeader(std::string_view text, const Strings& early) {
  const Manifest& manifest = *workspace_.definitions.variant.manifest;
  const std::string current = joinPath(workspace_.session.project.folder, generated_);
  generated_ = scratch_ / "gen";
  early_ = early;
  writeFile(joinPath(generated_, configHeaderName(manifest)), text);
  writeFile(joinPath(generated_, jitHeaderName(manifest)),
            readFile(joinPath(current, jitHeaderName(manifest))));
}

// It has no step that only preprocesses, and compiling takes no longer than such a step would.
void Invocation::runNvrtc() {
  command_.args = commandStart(workspace_, recipe_, early_, joinPath(command_.folder, generated_));
  workspace_.session.progress.running(command_);
  NvrtcRun run =
      compileWithNvrtc(workspace_, unit_, {command_.args.begin() + 1, command_.args.end()});
  if (run.result.ok) writeFile(output_, run.result.output);
  result_.exitCode = run.result.ok ? 0 : 1;
  result_.output = std::move(run.result.log);
  dependencies_ = std::move(run.dependencies);
}

void Invocation::takeShownHeaders() {
  Strings& files = dependencies_.emplace(Strings{unit_.source});
  // cl.exe gives full paths, and starts by naming the source.
  for (const std::string& file : takeShownIncludes(result_.output, recipe_.facts->includeNote))
    files.emplace_back(pathWithin(file, command_.folder).value_or(file));
  std::string_view messages = result_.output;
  if (trim(takeLine(messages)) == fileName(unit_.source)) result_.output = std::string(messages);
}

Strings Invocation::generatedSpellings() const {
  return {generated_, joinPath(workspace_.session.project.folder, generated_)};
}

// nvcc writes the dependency file from the text of all passes. Each line but its last ends in `\`.
bool Invocation::isPreprocessed() const {
  const std::string text = tryReadFile(scratch_ / kDepfile).value_or("");
  return text.ends_with('\n') && !text.ends_with("\\\n") && !text.ends_with("\\\r\n");
}

const ProcessResult& Invocation::run(const std::function<bool()>& enough) {
  command_ = {{}, workspace_.session.project.folder, {"TMPDIR=" + scratch_.path()}};
  const Profile& profile = *recipe_.profile;
  if (profile.usesNvrtc) {
    runNvrtc();
    return result_;
  }
  const std::string& launcher = workspace_.session.toolbox.launcher();
  const bool isLaunched = goal_ == Goal::kCompile && !launcher.empty();
  command_.args = commandStart(workspace_, recipe_, early_, generated_);
  extend(command_.args,
         profile.driver().arguments({profile.language, profile.product, unit_.source, output_,
                                     scratch_.path(), goal_, !recipe_.hasSideOutputs && !isLaunched,
                                     recipe_.usesNvcc() ? recipe_.toolkit->majorVersion : 0}));
  if (isLaunched) command_ = launched(command_, {launcher, recipe_.key.hex(), searchChanged_});
  workspace_.session.progress.running(command_);

  Watcher watcher;
  int sightings = 0;
  if (enough && recipe_.usesNvcc()) {
    // The second sighting comes after a further read, which has the last of the messages.
    watcher = [&](const std::string& output) {
      if (sightings >= 2 || !isPreprocessed() || ++sightings < 2) return false;
      result_.output = output;
      return enough();
    };
  }
  result_ = runProcess(command_, watcher);
  if (!recipe_.facts->includeNote.empty()) takeShownHeaders();
  if (profile.reportsUsage && profile.product == Product::kPtx && goal_ == Goal::kCompile &&
      result_.ok())
    result_.output += ptxUsage(*recipe_.toolkit, output_, profile.options);
  return result_;
}

std::string Invocation::failure() const {
  const std::string cause = workspace_.session.toolbox.toolkitFailure();
  return failureMessages(command_, result_) +
         (cause.empty()
              ? ""
              : strf("kflags: note: host code goes without the CUDA toolkit, as {}\n", cause));
}

Strings Invocation::dependencies() const {
  return dependencies_ ? *dependencies_
                       : parseDepfile(tryReadFile(scratch_ / kDepfile).value_or(""));
}

Strings Invocation::passes() const {
  Strings paths;
  for (const FolderEntry& entry : listFolder(scratch_.path())) {
    if (entry.name.ends_with(".ii")) paths.push_back(scratch_ / entry.name);
  }
  return paths;
}

}  // namespace kflags
