// One run of a compiler on one unit, in a scratch folder of its own.
#pragma once

#include "context.h"

namespace kflags {

// The command that compile_commands.json shows.
Strings compileCommand(const Workspace& workspace, const Unit& unit);

class Invocation {
 public:
  Invocation(Workspace& workspace, const Unit& unit, Goal goal);

  // Compiles against an earlier config header instead of the variant's own.
  void useHeader(std::string_view text, const Strings& early);

  // Tells a launcher that the unit may now find other headers.
  void markSearchChanged() { searchChanged_ = true; }

  // nvcc preprocesses every pass before it compiles any. It is stopped there if `enough` says so.
  const ProcessResult& run(const std::function<bool()>& enough = {});

  // These are valid once the unit is preprocessed.
  [[nodiscard]] Strings dependencies() const;
  [[nodiscard]] Strings passes() const;  // The files of preprocessed text; none if it was not kept.
  [[nodiscard]] bool usesNvcc() const { return recipe_.usesNvcc(); }
  // The folder of the generated files, in each way that a compiler may spell it.
  [[nodiscard]] Strings generatedSpellings() const;
  [[nodiscard]] const std::string& messages() const { return result_.output; }

  [[nodiscard]] std::optional<std::string> output() const { return tryReadFile(output_); }
  [[nodiscard]] std::string failure() const;

 private:
  void runNvrtc();
  void takeShownHeaders();

  [[nodiscard]] bool isPreprocessed() const;

  Workspace& workspace_;
  const Unit& unit_;
  const Recipe& recipe_;
  Goal goal_;
  TempFolder scratch_;
  std::string generated_;
  std::string output_;
  Strings early_;
  bool searchChanged_ = false;
  Command command_;
  ProcessResult result_;
  std::optional<Strings> dependencies_;  // If they are in no file.
};

}  // namespace kflags
