// One run of a compiler on one unit, in a scratch folder of its own.
#pragma once

#include "kflags/cache/unit_cache.h"
#include "kflags/scan/preprocessed.h"

namespace kflags {

class CompilerRun {
 public:
  CompilerRun(const CompileRequest& request, Goal goal, const Runner& runner);

  // Tells a launcher not to answer from its own cache.
  void distrustLauncher() { mustCompile_ = true; }

  // A compiler that preprocesses every pass before it compiles any is stopped there if `enough`
  // says so.
  const ProcessResult& run(const std::function<bool()>& enough = {});

  // For a compiler that is a library. Whatever the goal, it compiles.
  const ProcessResult& runInProcess(Scanner& scanner, FileTable& files);

  // These are valid once the unit is preprocessed. Each is empty if it is not known.
  [[nodiscard]] Strings dependencies() const;
  [[nodiscard]] Strings passes() const;  // The files of preprocessed text.

  [[nodiscard]] GeneratedPaths generatedPaths() const;
  [[nodiscard]] const std::string& messages() const { return result_.output; }
  [[nodiscard]] std::optional<std::string> output() const { return tryReadFile(output_); }
  [[nodiscard]] const std::optional<std::string>& figures() const { return figures_; }  // If kept.
  [[nodiscard]] Transcript transcript() const;  // Without the product.
  [[nodiscard]] std::string failure() const { return failureMessages(command_, result_); }

 private:
  [[nodiscard]] Strings fromFolder(Strings paths) const;
  void takeShownHeaders();

  const CompileRequest& request_;
  const CompileSetup& setup_;
  const Runner& runner_;
  Goal goal_;
  TempFolder scratch_{scratchParent()};
  std::string output_;
  bool mustCompile_ = false;
  Command command_;
  ProcessResult result_;
  ProcessResult printed_;  // Untidied.
  std::optional<std::string> figures_;
  std::optional<Strings> dependencies_;  // If they are in no file.
};

}  // namespace kflags
