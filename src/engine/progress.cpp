// Prints a build's progress lines and its tools' messages.
#include "kflags/engine/progress.h"

#include <utility>

#include "kflags/support/record.h"

namespace kflags {

Progress::Progress(Console& console, const BuildRequest& request, const std::string& folder)
    : console_(console), request_(request) {
  // Editors know this line from Make, and resolve the compilers' relative paths by it.
  if (folder != currentFolder()) entering_ = strf("kflags: Entering directory '{}'\n", folder);
}

std::string Progress::label(std::string_view verb, std::string_view subject,
                            const Variant& variant) const {
  return strf("{} {}{}", verb, subject, request_.isOneOfMany ? " (" + variant.name + ")" : "");
}

void Progress::starting(std::string_view what) {
  const std::lock_guard lock(mutex_);
  if (terminalWidth(Stream::kErr) > 0)
    console_.progress(strf("[{}/{}] {}", done_, total_.load(), what));
}

void Progress::running(const Command& command) {
  if (request_.verbose) console_.print(commandLine(command.args));
}

Runner Progress::runner() {
  return [this](const Command& command, const Watcher& watcher) {
    running(command);
    return runProcess(command, watcher);
  };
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

void Progress::note(const std::string& text) { console_.report({{}, text, "", Severity::kNote}); }

void Progress::replay(std::string_view messages) {
  const std::lock_guard lock(mutex_);
  if (!request_.dryRun && !request_.measures) printMessages(messages);
}

void Progress::report(const Diagnostic& diagnostic) {
  const std::lock_guard lock(mutex_);
  const std::string place = encode(diagnostic.file, diagnostic.line, diagnostic.message);
  if (!contains(reported_, place)) console_.report(diagnostic);
  addOnce(reported_, place);
}

void Progress::printMessages(std::string_view messages) {
  const bool isNew = !request_.isOneOfMany || printed_.insert(hash64(messages)).second;
  if (!messages.empty() && isNew && !request_.isQuiet)
    console_.print(strf("{}{}", std::exchange(entering_, ""), messages));
}

}  // namespace kflags
