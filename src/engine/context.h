// What the steps of a build share.
#pragma once

#include <condition_variable>
#include <unordered_set>

#include "inputs.h"
#include "kflags/engine/build.h"
#include "outputs.h"
#include "recipe.h"

namespace kflags {

// Makes jobs that would produce the same thing take turns, so the later ones find it in the cache.
class Claims {
 public:
  // Held for as long as the result lives.
  std::shared_ptr<void> claim(const Digest& key);

 private:
  std::mutex mutex_;
  std::condition_variable released_;
  std::unordered_set<uint64_t> held_;
};

// Tells the user what the jobs do. Safe on any thread.
class Progress {
 public:
  Progress(Console& console, const BuildRequest& request, const std::string& folder);

  void expect(size_t steps) { total_ += steps; }
  void starting(std::string_view what);
  void running(const Command& command);

  // Counts one step. Prints the reason, if asked to, and the tool's messages in one piece.
  void finished(std::string_view what, std::string_view reason, std::string_view messages);
  void skipped() { --total_; }
  void failed(std::string_view what, std::string_view messages);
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

// Common to all variants of one run.
struct Session {
  const Project& project;
  const BuildRequest& request;
  Toolbox& toolbox;
  Cache& cache;
  FileTable& files;
  InputStore inputs;
  Scanner scanner;
  Progress progress;
  Claims claims = {};
};

// One variant, with its generated files on disk.
struct Workspace {
  Workspace(Session& shared, const Definitions& values, const Plan& steps, const SymbolTable& names,
            const std::vector<Recipe>& compilers, const std::string& variantFolder,
            const std::string& generatedFolder);

  Session& session;
  const Definitions& definitions;
  const Plan& plan;
  const SymbolTable& symbols;
  const std::vector<Recipe>& recipes;  // One for each profile.

  // These two are spelt for a tool that runs in the project's folder.
  std::string folder;
  std::string generated;

  Digest header;  // The config header's key in the cache.
  Outputs outputs;

  // A step in words, with the variant's name if there are others.
  [[nodiscard]] std::string label(std::string_view verb, std::string_view subject) const;

  // Puts the cached file in place, unless it is there. False if the cache has lost it.
  enum class Restored { kNo, kAlreadyThere, kFromCache };
  Restored restore(const std::string& output, const Digest& content,
                   FileMode mode = FileMode::kData);
};

// What became of a compile or a link.
struct StepResult {
  enum class State { kPending, kReused, kRan, kFailed };

  State state = State::kPending;
  Digest content = {};        // Of the output; zero if a dry run cannot know it.
  std::string reason = {};    // Why it ran.
  bool settled = true;        // False if an input changed while it ran.
  std::string messages = {};  // Only if the request measures.
};

// The tool's messages, and how it ended if it did not say so itself.
std::string failureMessages(const Command& command, const ProcessResult& result);

}  // namespace kflags
