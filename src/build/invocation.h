// One run of a compiler on one unit, in a scratch folder of its own.
#pragma once

#include "context.h"

namespace kflags {

// The command that compile_commands.json shows.
Strings compileCommand(const Workspace& workspace, const Unit& unit);

class Invocation {
 public:
  enum class Goal {
    kCompile,
    kPreprocess,
    kListDirectives,  // Preprocess, and keep each #define and #undef in the text.
  };

  Invocation(Workspace& workspace, const Unit& unit, Goal goal);

  // Compiles against an earlier config header instead of the variant's own.
  void useHeader(std::string_view text, const Strings& early);

  // nvcc preprocesses every pass before it compiles any. It is stopped there if `enough` says so.
  const ProcessResult& run(const std::function<bool()>& enough = {});

  // These are valid once the unit is preprocessed.
  [[nodiscard]] Strings dependencies() const;
  [[nodiscard]] Strings passes() const;  // The files of preprocessed text; none if it was not kept.
  [[nodiscard]] bool isCuda() const { return recipe_.isCuda(); }
  [[nodiscard]] const std::string& generated() const { return generated_; }
  [[nodiscard]] const std::string& messages() const { return result_.output; }

  [[nodiscard]] std::optional<std::string> output() const { return tryReadFile(output_); }
  [[nodiscard]] std::string failure() const { return failureMessages(command_, result_); }

 private:
  [[nodiscard]] Strings goalArguments() const;
  [[nodiscard]] bool isPreprocessed() const;

  Workspace& workspace_;
  const Unit& unit_;
  const Recipe& recipe_;
  Goal goal_;
  TempFolder scratch_;
  std::string generated_;
  std::string output_;
  Strings early_;
  Command command_;
  ProcessResult result_;
};

}  // namespace kflags
