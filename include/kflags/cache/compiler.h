// A way to compile a unit. Behind it is a process that kflags puts together, a library in this
// process, or another build system's command.
#pragma once

#include "kflags/cache/checkout.h"
#include "kflags/cache/description.h"
#include "kflags/cache/reuse_limits.h"
#include "kflags/cache/switch_set.h"
#include "kflags/scan/header_search.h"
#include "kflags/toolchain/compile_command.h"

namespace kflags {

struct CompileRequest;
struct Inputs;

// A file that an option makes the compiler write beside its output.
struct FurtherOutput {
  bool wasWritten = false;
  std::string bytes = {};

  static auto fields(auto& self) { return std::tie(self.wasWritten, self.bytes); }
};

// All that the store keeps of a compile's output.
struct CompileOutput {
  std::string bytes = {};    // The object, or the PTX or the like.
  std::string figures = {};  // What ptxas said of the kernels, if the user was not shown that.

  // The rest is only for another build system's command.
  std::string standardOutput = {};
  std::string standardError = {};
  std::string dependencies = {};                   // The dependency file of -MD.
  std::string userDependencies = {};               // That of -MMD; empty if it is not known.
  std::vector<FurtherOutput> furtherOutputs = {};  // One for each that the command may write.
  Digest recordedTimes = {};  // Hash of the files' times, if the output holds those.

  // The store has the paths in the messages and the dependency files in their portable form.
  CompileOutput portable(const Placeholders& placeholders) &&;
  CompileOutput located(const Placeholders& placeholders) &&;

  static auto fields(auto& self) {
    return std::tie(self.bytes, self.figures, self.standardOutput, self.standardError,
                    self.dependencies, self.userDependencies, self.furtherOutputs,
                    self.recordedTimes);
  }
};

// Which of the files that a compiler listed may have included which.
struct IncludeGraph {
  static constexpr size_t kCommandLine = SIZE_MAX;
  enum class Route { kBesideIncluder, kUserFolder, kSystemFolder, kUnknown };

  struct Edge {
    size_t includer;  // An index of `files`, or kCommandLine.
    size_t header;
    Route route;
  };
  struct File {
    Strings spellings;  // Each time that the compiler listed it.
    bool mayBecomeSystemHeader = false;
  };

  std::vector<File> files;  // In the compiler's order, so the source comes first.
  std::vector<Edge> edges;
};

// One run of a compiler on one unit, in a scratch folder of its own.
struct CompilerRun {
  CompilerRun(const CompileRequest& unit, Goal runGoal, const Runner& processRunner)
      : request(unit), goal(runGoal), runner(processRunner) {}

  const CompileRequest& request;
  const Goal goal;
  const Runner& runner;
  const TempFolder scratch{scratchParent()};

  // If not zero, the request's launcher is asked first, and this is a part of that launcher's key.
  Digest launcherKey;
  const Inputs* knownInputs = nullptr;  // With a launcher: what the preprocessor has read here.
  std::string launcherFault;  // If not empty, why the compiler did not run on another machine.
  // Called if the compiler preprocesses every pass before it compiles any, once it has got that
  // far. Returning true stops the compiler.
  std::function<bool()> onPreprocessed;
  // Options that load a precompiled header, and replace the forced includes. With them, the
  // compiler is stopped at its first message.
  Strings precompiledWords;
  Strings furtherWords;  // Options that follow those of the setup.

  bool isOk = false;
  int exitCode = 0;
  std::string messages;   // In UTF-8; after a failure, they also say how the compiler ended.
  Strings dependencies;   // Empty if they are not known.
  Digest dependencyList;  // Hash of the dependency file, if the output has that file.
  CompileOutput output;
  std::vector<Diagnostic> errors;  // The lines that change a switch, if a library has met one.
  // A compiler that fails may remove the files of an earlier compile.
  bool hasRemovedOutput = false;
  bool hasRemovedDependencies = false;

  [[nodiscard]] Strings passes() const;  // The files of preprocessed text.
};

// What a precompiled header that the compiler may take means for a unit's reuse.
enum class Precompiled {
  kUnseen,        // Nothing tells what it holds, so the unit is never reused.
  kShownByText,   // It is an input, and only the preprocessed text shows what its macros do.
  kAccountedFor,  // The headers that it stands for are among the unit's files.
};

// Safe on any thread.
class Compiler {
 public:
  // For a compiler that does not say what it read.
  struct Sources {
    Scanner& scanner;
    HeaderSearch& search;
  };

  Compiler(CompileCommand compileCommand, const SwitchSet& switchSet,
           std::vector<MacroDefinition> fixed)
      : command(std::move(compileCommand)), switches(switchSet), fixedMacros(std::move(fixed)) {}
  virtual ~Compiler() = default;

  // The command without the source and the output, but with the switches.
  [[nodiscard]] virtual Strings start(Goal goal) const;
  [[nodiscard]] Strings startWithoutForcedHeaders(Goal goal) const;

  // Fills in the results. Code that does not compile is a result; anything else throws an Error.
  virtual void run(CompilerRun& run, const Sources& sources) const = 0;

  // Adds to a compile's output what only the unit's includes can tell.
  virtual void finishOutput(CompilerRun& /*run*/, const IncludeGraph& /*includes*/,
                            const Sources& /*sources*/) const {}

  // False for a cached output that lacks something that this command asks for.
  [[nodiscard]] virtual bool canUse(const CompileOutput& /*output*/) const { return true; }

  [[nodiscard]] virtual bool mayTakePrecompiled() const {
    return command.backend == Backend::kHost;
  }
  [[nodiscard]] virtual Precompiled precompiledAt(const FileStatus& /*file*/) const {
    return Precompiled::kUnseen;
  }

  // These add what is particular to this way of compiling to a CompileSetup.
  virtual void restrictReuse(ReuseLimits& /*limits*/) const {}
  virtual void describe(Description& /*description*/, const Checkout& /*checkout*/) const {}
  [[nodiscard]] virtual std::string onlySource() const { return {}; }  // Empty if it has many.
  [[nodiscard]] virtual Strings filesBehindCommand() const { return {}; }

  // Messages are replayed only for a compiler with the same style, which covers their language and
  // colours.
  [[nodiscard]] virtual std::string messageStyle() const;

  // Whether kflags has to search the unit's directives for one that changes a switch.
  [[nodiscard]] virtual bool needsSwitchCheck() const { return false; }

  // True for a compiler in this process, such as NVRTC. It has built-in headers, and the list of
  // its files may have more than it read.
  [[nodiscard]] virtual bool isLibrary() const { return false; }

  // False if a wrapper adds to the command because of this source, its output or a switch.
  [[nodiscard]] virtual bool treatsLikeOthers(const std::string& source) const;

  // Whether some file is read before the config header, whatever the order of kflags's own options.
  [[nodiscard]] bool readsFileBeforeHeader() const;

  const CompileCommand command;
  const SwitchSet& switches;
  const std::vector<MacroDefinition> fixedMacros;  // Further -D options, which are no switches.

 protected:
  // The config header, as the option that forces it spells it.
  [[nodiscard]] std::string forcedHeaderName() const;
  [[nodiscard]] virtual std::string pathForCommand(const std::string& path) const { return path; }
};

// Runs the command as a child process.
class ProcessCompiler : public Compiler {
 public:
  using Compiler::Compiler;
  void run(CompilerRun& run, const Sources& /*sources*/) const override { runOnce(run); }
  void runOnce(CompilerRun& run) const;

 protected:
  // Adjusts the process and the job, before the driver completes the command.
  virtual void prepare(const CompilerRun& run, Command& process, CompileJob& job) const = 0;
  // Adds the driver's words for the job to the process.
  virtual void complete(const CompilerRun& /*run*/, const CompileJob& job, Command& process) const {
    extend(process.args, command.driver->arguments(job));
  }
  // Reads the process's output into `run`, once it has preprocessed and again once it has ended.
  virtual void collect(CompilerRun& /*run*/, const ProcessResult& /*printed*/) const {}
  // Once the process has ended: adds to `run.dependencies` what the compiler does not list.
  virtual void addUnlistedFiles(CompilerRun& /*run*/) const {}
};

// For `kflags build`: a process or a library, as the command says.
std::unique_ptr<Compiler> compilerForBuild(CompileCommand command, const SwitchSet& switches,
                                           std::vector<MacroDefinition> fixedMacros);

}  // namespace kflags
