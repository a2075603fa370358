// Runs one link step through the link cache, and explains a failure of the variant guard.
#include "link_runner.h"

#include "kflags/project/guard_failure.h"

namespace kflags {
namespace {

std::string standInFor(const std::string& name) { return "<variant>/" + name; }

}  // namespace

std::string LinkStep::input(const std::string& name, const Digest& content) {
  inputs.emplace_back(name, content);
  return standInFor(name);
}

std::optional<Diagnostic> LinkRunner::guardFailure(const LinkStep& step, const LinkRequest& request,
                                                   const std::string& messages) const {
  FailedLink link{{}, planned_.project.folder, messages};
  for (const LinkRequest::Input& input : request.inputs) link.arguments.push_back(input.path);
  extend(link.arguments, step.command.args);
  std::optional<Diagnostic> error = explainGuardFailure(link);
  // The guard of the target's own objects is in the object of its stamp.
  for (const LinkRequest::Input& input : request.inputs) {
    if (error && fileName(input.path).starts_with("kflags-stamp."))
      error->message = replaceAll(error->message, input.path, step.output);
  }
  return error;
}

StepResult LinkRunner::run(const LinkStep& step) {
  const auto nameOf = [&](const std::string& file) {
    return joinPath(parentOf(step.output), file);
  };
  LinkRequest request{step.command, step.outputName()};
  for (const auto& [name, content] : step.inputs)
    request.inputs.push_back({standInFor(name), planned_.forTools(outputs_.pathOf(name)), content});
  request.present = [&](const std::string& file) { return outputs_.contentOf(nameOf(file)); };
  request.isDryRun = isDryRun_;

  const bool isShown = !step.verb.empty();
  const std::string what =
      progress_.label(isShown ? step.verb : "compile", request.output, planned_.variant);
  if (isShown && !step.isExpected) progress_.expect(1);
  const Runner real = progress_.runner();
  const LinkResult result =
      cache_.link(request, [&](const Command& command, const Watcher& watcher) {
        if (isShown) progress_.starting(what);
        return real(command, watcher);
      });
  if (result.state == LinkResult::State::kFailed) {
    if (!isShown) progress_.expect(1);
    progress_.failed(what, result.messages);
    if (const auto error = guardFailure(step, request, result.messages)) progress_.report(*error);
    return {.state = StepResult::State::kFailed, .messages = result.messages};
  }

  for (const LinkResult::File& file : result.files) {
    if (isDryRun_) break;
    if (!file.bytes) {
      outputs_.keep(nameOf(file.name), file.content);
    } else if (step.place == LinkStep::Place::kAmongArtifacts) {
      outputs_.stage(nameOf(file.name), *file.bytes,
                     file.name == request.output ? step.mode : FileMode::kData);
    } else {
      outputs_.write(nameOf(file.name), *file.bytes);
    }
  }
  const bool ran = result.state == LinkResult::State::kLinked;
  if (isShown && ran) progress_.finished(what, result.reason, result.messages);
  if (isShown && !ran) progress_.skipped();
  if (isShown && !ran && result.files[0].bytes) progress_.replay(result.messages);
  return {ran ? StepResult::State::kRan : StepResult::State::kReused,
          result.files.empty() ? Digest() : result.files[0].content, result.isProven};
}

}  // namespace kflags
