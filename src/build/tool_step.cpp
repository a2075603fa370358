#include "tool_step.h"

#include "kflags/build/depfile.h"

namespace kflags {
namespace {

using State = StepResult::State;

struct Linked {
  Digest content;
  std::string messages;

  static auto fields(auto& self) { return std::tie(self.content, self.messages); }
};

// The libraries and scripts from outside the build, and the places where others could turn up.
Inputs outsideInputs(const Workspace& workspace, const Step& step, const TempFolder& scratch) {
  const std::string& project = workspace.session.project.folder;
  Inputs inputs;
  inputs.files = filesNamedBy(step.args, project);
  for (size_t i = 0; i < step.args.size(); ++i) {
    const std::string& arg = step.args[i];
    if (!arg.starts_with("-L") && !arg.starts_with("-l")) continue;
    const std::string value =
        arg.size() > 2 ? arg.substr(2) : step.args[std::min(i + 1, step.args.size() - 1)];
    arg[1] == 'L' ? addOnce(inputs.folders, value)
                  : extend(inputs.names, {strf("lib{}.a", value), strf("lib{}.so", value)});
  }
  const std::optional<std::string> depfile = tryReadFile(scratch / kLinkDepfile);
  Strings read = parseLinkerDepfile(depfile.value_or(""));
  if (!depfile) {  // nvlink names no inputs, and can use only archives.
    for (const std::string& folder : inputs.folders) {
      for (size_t i = 0; i < inputs.names.size(); i += 2)
        read.push_back(joinPath(folder, inputs.names[i]));
    }
  }
  for (const std::string& file : read) {
    const bool ours = file.starts_with(workspace.folder + "/") || file.starts_with(scratch.path());
    if (!ours && statusOf(joinPath(project, file)).isFile()) addOnce(inputs.files, file);
  }
  const std::string libraryPath =
      environmentVariable("LIBRARY_PATH").value_or("") + ":/usr/local/lib";
  for (const std::string_view folder : split(libraryPath, ':')) {
    if (!folder.empty()) addOnce(inputs.folders, std::string(folder));
  }
  return inputs;
}

bool reuse(Workspace& workspace, const Step& step, const Digest& key, StepResult& result) {
  Session& session = workspace.session;
  // A map file is written beside the output, and the cache holds only the output.
  const bool hasSideOutputs = contains(piecesOf(step.args), "-Map");
  for (const Digest& id : session.inputs.index(key).ids) {
    const std::optional<Inputs> inputs = session.inputs.load(id);
    const std::optional<Linked> linked = session.cache.load<Linked>(digestOf("linked", id));
    if (!inputs || !linked) continue;
    if (std::optional<std::string> change =
            session.inputs.whatChanged(*inputs, workspace.generated)) {
      result.reason = *change;
      continue;
    }
    if (hasSideOutputs && !workspace.outputs.holds(step.output, linked->content)) continue;
    const Workspace::Restored restored = workspace.restore(step.output, linked->content, step.mode);
    if (restored == Workspace::Restored::kNo) continue;
    if (restored == Workspace::Restored::kFromCache) session.progress.replay(linked->messages);
    result = {State::kReused, linked->content};
    return true;
  }
  return false;
}

}  // namespace

StepResult runStep(Workspace& workspace, const Step& step, const Strings& environment) {
  Session& session = workspace.session;
  const Digest key =
      digestOf("link", session.files.digest(step.args[0]), step.args, environment, step.contents);
  const std::shared_ptr<void> claim = session.claims.claim(key);
  StepResult result{State::kRan};
  if (reuse(workspace, step, key, result) || session.request.dryRun) return result;

  const std::string what = strf("{} {}", step.verb, fileName(step.output));
  if (!step.verb.empty()) session.progress.starting(what);
  const TempFolder scratch;
  Command command{{}, session.project.folder, {"TMPDIR=" + scratch.path()}};
  for (const std::string& arg : step.args) {
    command.args.push_back(
        replaceAll(replaceAll(arg, kScratch, scratch.path()), kVariant, workspace.folder));
  }
  session.progress.running(command);
  const ProcessResult process = runProcess(command);
  const std::optional<std::string> bytes =
      process.ok() ? tryReadFile(scratch / fileName(step.output)) : std::nullopt;
  if (!bytes) {
    session.progress.failed(what, failureMessages(command, process));
    return {State::kFailed};
  }
  workspace.outputs.write(step.output, *bytes, step.mode);
  result.content = session.cache.add(*bytes);
  Inputs inputs = outsideInputs(workspace, step, scratch);
  result.settled = session.inputs.complete(inputs, workspace.generated);
  if (result.settled) {
    session.cache.put(digestOf("linked", InputStore::idOf(key, inputs)),
                      encode(Linked{result.content, process.output}));
    session.inputs.remember(key, inputs, 0);
  }
  if (!step.verb.empty()) session.progress.finished(what, result.reason, process.output);
  return result;
}

}  // namespace kflags
