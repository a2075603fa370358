// Tells the user what the jobs do. Safe on any thread.
#pragma once

#include <atomic>
#include <mutex>
#include <unordered_set>

#include "kflags/engine/build.h"
#include "kflags/support/process.h"

namespace kflags {

class Progress {
 public:
  Progress(Console& console, const BuildRequest& request, const std::string& folder);

  // A step in words, with the variant's name if there are others.
  [[nodiscard]] std::string label(std::string_view verb, std::string_view subject,
                                  const Variant& variant) const;

  void expect(size_t steps) { total_ += steps; }
  void starting(std::string_view what);
  void running(const Command& command);
  [[nodiscard]] Runner runner();  // Runs real processes, and prints each command under -v.

  // Counts one step. Prints the reason under --explain, and the tool's messages in one piece.
  void finished(std::string_view what, std::string_view reason, std::string_view messages);
  void skipped() { --total_; }
  void failed(std::string_view what, std::string_view messages);
  void note(const std::string& text);
  void replay(std::string_view messages);

  // Prints a diagnostic once, however many units include the file that it is about.
  void report(const Diagnostic& diagnostic);

 private:
  void printMessages(std::string_view messages);

  Console& console_;
  const BuildRequest& request_;
  std::string entering_;  // The "Entering directory" line, until it has been printed.
  std::mutex mutex_;
  Strings reported_;
  std::unordered_set<uint64_t> printed_;  // Hashes of messages, so variants do not repeat them.
  size_t done_ = 0;
  std::atomic<size_t> total_ = 0;
};

}  // namespace kflags
