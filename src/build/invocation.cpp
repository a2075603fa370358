#include "invocation.h"

#include "kflags/build/depfile.h"

namespace kflags {
namespace {

constexpr std::string_view kDepfile = "unit.d";

Strings commandStart(const Workspace& workspace, const Recipe& recipe, const Strings& early,
                     const std::string& generated) {
  Strings args = recipe.command;
  extend(args, early);
  args.push_back(strf("-D{}", kSharedObjectMacro));
  if (!recipe.profile->anchor.empty())
    args.push_back(strf("-D{}={}", kAnchorMacro, recipe.profile->anchor));
  extend(args, includeFlags(*workspace.definitions.variant.manifest, recipe.profile->backend(),
                            generated));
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
  args.push_back(productArgument(recipe.profile->product));
  extend(args, sourceArguments(recipe.profile->language, unit.source));
  extend(args, {"-o", joinPath(workspace.folder, unit.output)});
  return args;
}

Invocation::Invocation(Workspace& workspace, const Unit& unit, Goal goal)
    : workspace_(workspace),
      unit_(unit),
      recipe_(workspace.recipes[unit.profile]),
      goal_(goal),
      generated_(workspace.generated),
      output_(scratch_ / strf("unit{}", productExtension(recipe_.profile->product))),
      early_(recipe_.early) {
  if (recipe_.isCuda()) checkNvccCanTake(workspace, unit);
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

Strings Invocation::goalArguments() const {
  const bool compiles = goal_ == Goal::kCompile;
  // Without -MT, the object's path would stand unescaped in the dependency file.
  Strings args = {"-MT", "unit", "-MF", scratch_ / kDepfile};
  if (!recipe_.isCuda()) {
    extend(args, {"-MD", compiles ? "-c" : "-E", "-o", compiles ? output_ : scratch_ / "unit.ii"});
    if (goal_ == Goal::kListDirectives) args.emplace_back("-dD");
    return args;
  }
  // `nvcc -E` shows one pass only. -M runs them all, and --keep leaves the text of each.
  extend(args, compiles ? Strings{"-MD", productArgument(recipe_.profile->product), "-o",
                                  nvccPath(output_)}
                        : Strings{"-M"});
  if (!compiles || !recipe_.hasSideOutputs)
    extend(args, {"--keep", "--keep-dir", nvccPath(scratch_.path())});
  if (goal_ == Goal::kListDirectives) args.emplace_back("-Xcompiler=-dD");
  if (compiles && recipe_.toolkit->majorVersion >= 13) {
    args.push_back(strf("--frandom-seed=0x{}", hashOf(unit_.source).hex(7)));  // For equal objects.
  }
  return args;
}

// nvcc writes the dependency file from the text of all passes. Each line but its last ends in `\`.
bool Invocation::isPreprocessed() const {
  const std::string text = tryReadFile(scratch_ / kDepfile).value_or("");
  return text.ends_with('\n') && !text.ends_with("\\\n");
}

const ProcessResult& Invocation::run(const std::function<bool()>& enough) {
  command_ = {commandStart(workspace_, recipe_, early_, generated_),
              workspace_.session.project.folder,
              {"TMPDIR=" + scratch_.path()}};
  extend(command_.args, goalArguments());
  extend(command_.args, sourceArguments(recipe_.profile->language, unit_.source));
  workspace_.session.progress.running(command_);

  Watcher watcher;
  int sightings = 0;
  if (enough && recipe_.isCuda()) {
    // The second sighting comes after a further read, which has the last of the messages.
    watcher = [&](const std::string& output) {
      if (sightings >= 2 || !isPreprocessed() || ++sightings < 2) return false;
      result_.output = output;
      return enough();
    };
  }
  return result_ = runProcess(command_, watcher);
}

Strings Invocation::dependencies() const {
  return parseDepfile(tryReadFile(scratch_ / kDepfile).value_or(""));
}

Strings Invocation::passes() const {
  Strings paths;
  for (const FolderEntry& entry : listFolder(scratch_.path())) {
    if (entry.name.ends_with(".ii")) paths.push_back(scratch_ / entry.name);
  }
  return paths;
}

}  // namespace kflags
