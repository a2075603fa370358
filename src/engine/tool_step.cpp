#include "tool_step.h"

#include "kflags/scan/depfile.h"

namespace kflags {
namespace {

using State = StepResult::State;

struct Linked {
  Digest content;
  std::string messages;
  std::vector<Digest> companions;  // Zero for one that the tool did not write.

  static auto fields(auto& self) { return std::tie(self.content, self.messages, self.companions); }
};

// The libraries and scripts from outside the build, and the places where others could turn up.
Inputs outsideInputs(const Workspace& workspace, const Step& step, const TempFolder& scratch) {
  const std::string& project = workspace.session.project.folder;
  const Strings& args = step.command.args;
  LibrarySearch search;
  if (step.searcher != nullptr) search = step.searcher->librarySearch(args, project);
  Inputs inputs{filesNamedBy(args, project), {}, search.folders, search.names, {}, {}};
  const std::optional<std::string> depfile = tryReadFile(scratch / kLinkDepfile);
  for (const std::string& file : depfile ? parseLinkerDepfile(*depfile) : search.candidates) {
    const bool ours = pathWithinAny(file, {workspace.folder, scratch.path()}).has_value();
    if (!ours && statusOf(joinPath(project, file)).isFile()) addOnce(inputs.files, file);
  }
  return inputs;
}

bool restoreCompanions(Workspace& workspace, const Step& step, const Linked& linked) {
  for (size_t i = 0; i < linked.companions.size(); ++i) {
    if (linked.companions[i] != Digest() &&
        workspace.restore(step.command.companions[i], linked.companions[i]) ==
            Workspace::Restored::kNo)
      return false;
  }
  return true;
}

Command commandOf(const Workspace& workspace, const Step& step, const TempFolder& scratch) {
  Command command{{}, workspace.session.project.folder, {"TMPDIR=" + scratch.path()}};
  for (const std::string& arg : step.command.args) {
    command.args.push_back(
        replaceAll(replaceAll(arg, kScratch, scratch.path()), kVariant, workspace.folder));
  }
  workspace.session.progress.running(command);
  if (const size_t first = step.command.responseFrom; first > 0) {
    // Without the byte order mark, link.exe would read it in the ANSI code page.
    writeFile(scratch / "link.rsp",
              "\xef\xbb\xbf" + windowsJoin({command.args.begin() + first, command.args.end()}));
    command.args.resize(first);
    command.args.push_back("@" + scratch / "link.rsp");
  }
  return command;
}

bool reuse(Workspace& workspace, const Step& step, const Digest& key, StepResult& result) {
  Session& session = workspace.session;
  // A map file is written beside the output, and the cache holds only the output.
  const bool hasSideOutputs = contains(piecesOf(step.command.args), "-Map");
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
    if (!restoreCompanions(workspace, step, *linked)) continue;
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
  const Digest key = digestOf("link", session.files.digest(step.command.args[0]), step.command.args,
                              environment, step.contents);
  const std::shared_ptr<void> claim = session.claims.claim(key);
  StepResult result{State::kRan};
  if (reuse(workspace, step, key, result) || session.request.dryRun) return result;

  const std::string what = workspace.label(step.verb, fileName(step.output));
  if (!step.verb.empty()) session.progress.starting(what);
  const TempFolder scratch;
  const Command command = commandOf(workspace, step, scratch);
  const ProcessResult process = runProcess(command);
  const std::optional<std::string> bytes =
      process.ok() ? tryReadFile(scratch / fileName(step.output)) : std::nullopt;
  if (!bytes) {
    session.progress.failed(what, failureMessages(command, process));
    return {State::kFailed};
  }
  workspace.outputs.write(step.output, *bytes, step.mode);
  result.content = session.cache.add(*bytes);
  Linked linked{result.content, step.verb.empty() ? "" : process.output, {}};
  for (const std::string& name : step.command.companions) {
    const std::optional<std::string> more = tryReadFile(scratch / name);
    if (more) workspace.outputs.write(name, *more);
    linked.companions.push_back(more ? session.cache.add(*more) : Digest());
  }
  Inputs inputs = outsideInputs(workspace, step, scratch);
  result.settled = session.inputs.complete(inputs, workspace.generated);
  if (result.settled) {
    session.cache.put(digestOf("linked", InputStore::idOf(key, inputs)), encode(linked));
    session.inputs.remember(key, inputs, 0);
  }
  if (!step.verb.empty()) session.progress.finished(what, result.reason, process.output);
  return result;
}

}  // namespace kflags
