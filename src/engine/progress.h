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
  [[nodiscard]] Runner runner();  // Runs real processes, and says so if asked to.

  // Counts one step. Prints the reason, if asked to, and the tool's messages in one piece.
  void finished(std::string_view what, std::string_view reason, std::string_view messages);
  void skipped() { --total_; }
  void failed(std::string_view what, std::string_view messages);
  void note(const std::string& text);
  void replay(std::string_view messages);

  // Once for each place, however many units include it.
  void report(const Diagnostic& diagnostic);

 private:
  void printMessages(std::string_view messages);

  Console& console_;
  const BuildRequest& request_;
  std::string entering_;  // Said once, as compilers' paths are relative to the manifest.
  std::mutex mutex_;
  Strings reported_;
  std::unordered_set<uint64_t> printed_;  // Of many variants, most say the same.
  size_t done_ = 0;
  std::atomic<size_t> total_ = 0;
};

}  // namespace kflags
