// Brings the object of one unit up to date. It knows nothing of targets, variants or progress.
#pragma once

#include "kflags/cache/claims.h"
#include "kflags/cache/directive_tier.h"

namespace kflags {

// Enough about a compile to say later what is different.
struct CompileTrace {
  Description setup;
  Digest record;
  std::string note;  // Why the unit could not be reused as others are.

  static auto fields(auto& self) { return std::tie(self.setup, self.record, self.note); }
};

// All that a compiler has made and said, for a command that another build system gave.
struct Transcript {
  int exitCode = 0;
  std::string product = {};
  std::string dependencies = {};  // The text of its dependency file.
  std::string output = {};
  std::string errors = {};
  std::string generatedFolder = {};  // As these texts have it.

  static auto fields(auto& self) {
    return std::tie(self.exitCode, self.product, self.dependencies, self.output, self.errors,
                    self.generatedFolder);
  }
};

struct CompileRequest {
  const CompileSetup& setup;
  std::string source;                     // As the compiler is given it.
  std::string output;                     // Absolute. A given command writes none.
  Digest present = {};                    // The hash of what is there; zero if there is nothing.
  std::optional<CompileTrace> last = {};  // Of the compile that made that.
  std::string stableName = {};            // For the output, the same in every variant.
  std::string launcher = {};              // ccache or the like; may be empty.
  bool isDryRun = false;                  // It may preprocess, but compiles and writes nothing.
  bool verifiesReuse = false;             // It also compiles what it reuses, and compares.
};

struct CompileResult {
  enum class State {
    kReused,     // By the names in its files, or by their directives.
    kUnchanged,  // Its preprocessed text is as it was.
    kCompiled,
    kFailed,
  };

  State state = State::kFailed;
  Digest content = {};  // Of the output; zero if a dry run cannot know it.
  std::string messages = {};
  std::string reason = {};  // Why it was compiled.
  // The lines that change a switch, or what came of verifying a reuse, which may be a warning.
  std::vector<Diagnostic> errors = {};
  // The output stays right for as long as the files that were looked at stay as they are.
  bool isProven = false;
  CompileTrace trace = {};
  bool isByDirectives = false;  // If it was reused.
  Transcript transcript = {};   // Of a given command, in place of the output.
};

struct Lookup {
  std::optional<CompileResult> result;
  Digest unit;                    // The same for requests that may share an object.
  uint64_t expectedMilliseconds;  // Rough; for starting long compiles first.
};

// Safe on any thread.
class UnitCache {
 public:
  explicit UnitCache(InputStore& inputs)
      : inputs_(inputs),
        scanner_(inputs.files().folder()),
        toolchainScans_(inputs.store(), scanner_),
        directives_(inputs) {}

  // Puts the output in place if that needs no process.
  Lookup lookUp(const CompileRequest& request);

  // Does the same, or else compares the unit's text, or else compiles it. Code that does not
  // compile is a result; all else throws an Error.
  CompileResult compile(const CompileRequest& request, const Runner& runner);

  // What ptxas said of the unit's kernels, if the store has its object. This starts no process.
  std::optional<std::string> figuresOf(CompileRequest request);

  // Why `after` would be compiled once `earlier` had compiled `before`, whatever the store holds;
  // empty if it would be reused. It preprocesses each side once at most.
  std::string impact(UnitCache& earlier, const CompileRequest& before, const CompileRequest& after,
                     const Runner& runner);

 private:
  friend class UnitJob;

  static Digest figuresKey(const Digest& object) { return digestOf("figures", object); }

  InputStore& inputs_;
  Scanner scanner_;
  ToolchainScans toolchainScans_;
  DirectiveTier directives_;
  Claims claims_;
};

}  // namespace kflags
