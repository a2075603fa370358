#include "context.h"

#include <utility>

namespace kflags {

namespace {

// Relative where it can be, so that neither nvcc's shell nor an object sees where the project is.
std::string forTools(const Project& project, const std::string& path) {
  const std::string relative = relativePath(path, project.folder);
  return relative.starts_with("..") || relative.starts_with('-') ? path : relative;
}

}  // namespace

std::shared_ptr<void> Claims::claim(const Digest& key) {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return held_.insert(key.low).second; });
  return {this, [this, key](void* /*claims*/) {
            const std::lock_guard releasing(mutex_);
            held_.erase(key.low);
            released_.notify_all();
          }};
}

Progress::Progress(Console& console, const BuildRequest& request, const std::string& folder)
    : console_(console), request_(request) {
  // Editors know these words from Make.
  if (folder != currentFolder()) entering_ = strf("kflags: Entering directory '{}'\n", folder);
}

void Progress::starting(std::string_view what) {
  const std::lock_guard lock(mutex_);
  if (terminalWidth(Stream::kErr) > 0)
    console_.progress(strf("[{}/{}] {}", done_, total_.load(), what));
}

void Progress::running(const Command& command) {
  if (request_.verbose) console_.print(commandLine(command.args));
}

void Progress::finished(std::string_view what, std::string_view reason, std::string_view messages) {
  const std::lock_guard lock(mutex_);
  if (request_.dryRun) return;
  const std::string line = strf("[{}/{}] {}", ++done_, total_.load(), what);
  if (request_.explain && !reason.empty()) {
    console_.print(oneLine(strf("{}: {}", line, reason)));
  } else {
    console_.progress(line);
  }
  if (!request_.measures) printMessages(messages);
}

void Progress::failed(std::string_view what, std::string_view messages) {
  const std::lock_guard lock(mutex_);
  console_.print(strf("[{}/{}] {} {}", ++done_, total_.load(),
                      paint("FAILED", Style::kRed, console_.color()), oneLine(what)));
  printMessages(messages);
}

void Progress::replay(std::string_view messages) {
  const std::lock_guard lock(mutex_);
  if (!request_.dryRun && !request_.measures) printMessages(messages);
}

void Progress::report(const Diagnostic& diagnostic) {
  const std::lock_guard lock(mutex_);
  const std::string place = encode(diagnostic.file, diagnostic.line);
  if (!contains(reported_, place)) console_.report(diagnostic);
  addOnce(reported_, place);
}

void Progress::printMessages(std::string_view messages) {
  const bool isNew = !request_.isOneOfMany || printed_.insert(hash64(messages)).second;
  if (!messages.empty() && isNew)
    console_.print(strf("{}{}", std::exchange(entering_, ""), messages));
}

Workspace::Workspace(Session& shared, const Definitions& values, const Plan& steps,
                     const SymbolTable& names, const std::vector<Recipe>& compilers,
                     const std::string& variantFolder, const std::string& generatedFolder)
    : session(shared),
      definitions(values),
      plan(steps),
      symbols(names),
      recipes(compilers),
      folder(forTools(shared.project, variantFolder)),
      generated(forTools(shared.project, generatedFolder)),
      header(shared.cache.add(
          readFile(joinPath(generatedFolder, configHeaderName(*shared.project.manifest))))),
      outputs(variantFolder) {}

std::string Workspace::label(std::string_view verb, std::string_view subject) const {
  return strf("{} {}{}", verb, subject,
              session.request.isOneOfMany ? " (" + definitions.variant.name + ")" : "");
}

Workspace::Restored Workspace::restore(const std::string& output, const Digest& content,
                                       FileMode mode) {
  if (outputs.holds(output, content)) {
    session.cache.touch(content);
    return Restored::kAlreadyThere;
  }
  const std::optional<std::string> bytes = session.cache.get(content);
  if (!bytes) return Restored::kNo;
  if (!session.request.dryRun) outputs.write(output, *bytes, mode);
  return Restored::kFromCache;
}

std::string failureMessages(const Command& command, const ProcessResult& result) {
  const std::string_view tool = fileName(command.args[0]);
  if (result.signal != 0)
    return strf("{}{} was ended by signal {}\n", result.output, tool, result.signal);
  if (result.ok()) return strf("{}{} succeeded, but wrote no output\n", result.output, tool);
  return result.output.empty() ? strf("{} exited with code {}\n", tool, result.exitCode)
                               : result.output;
}

}  // namespace kflags
