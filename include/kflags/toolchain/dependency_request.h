// The dependency file that another build system's compile asks for, and how its compiler would lay
// that file out.
#pragma once

#include "kflags/toolchain/compile_command.h"

namespace kflags {

// The prerequisites of the rule in a dependency file, with their escapes and repeats.
Strings listedWords(std::string_view listing);

// One target of the rule, before the compiler spells it.
struct DependencyTarget {
  std::string name;
  bool needsEscapes;  // As for -MQ, and not for -MT.
  bool isCarried;     // By -Wp, so the compiler's driver does not know of it.
};

// All that a command says about the rule in its dependency file.
struct DependencyRule {
  std::string source;
  std::string output;       // Empty unless an option names it.
  std::string usualOutput;  // The object's name if no option gives one.
  std::vector<DependencyTarget> targets = {};
  bool isCarried = false;        // -Wp,-MD,FILE asks for it.
  bool addsHeaderRules = false;  // -MP
};

class DependencyRequest {
 public:
  // Why the command has to run unchanged.
  struct Refusal {
    std::string reason;
    bool makesNoObject = false;
  };

  // `output` is the object's path, whether or not an option names it. Paths start at the current
  // folder.
  DependencyRequest(const ParsedCommand& command, const std::string& source,
                    const std::string& output, std::string_view objectExtension);

  [[nodiscard]] const std::string& path() const { return path_; }  // Empty if none is asked for.
  [[nodiscard]] bool omitsSystemHeaders() const { return omitsSystemHeaders_; }
  [[nodiscard]] bool showsIncludes() const { return showsIncludes_; }  // On cl.exe's output.
  [[nodiscard]] const std::optional<Refusal>& refusal() const { return refusal_; }

  // The file that the compiler writes for these prerequisites. Under omitsSystemHeaders(), the
  // caller leaves the system headers out.
  [[nodiscard]] std::string text(const Strings& listedWords, const CompileCommand& command) const;

 private:
  std::optional<Refusal> read(const ParsedCommand& command, const std::string& output);

  DependencyRule rule_;
  std::string path_;
  bool omitsSystemHeaders_ = false;
  bool showsIncludes_ = false;
  std::optional<Refusal> refusal_;
};

}  // namespace kflags
