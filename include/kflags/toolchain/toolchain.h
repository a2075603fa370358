// The installed compilers. Each question is put to them once, and only when its answer is needed.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "kflags/support/hash.h"
#include "kflags/toolchain/compile_command.h"

namespace kflags {

// Stores the results of compiler probes between runs of kflags.
class ProbeMemory {
 public:
  virtual ~ProbeMemory() = default;
  virtual std::optional<std::string> recall(const Digest& question) = 0;
  // The answer holds for as long as `files` stay as they have been since the time `asked`.
  virtual void keep(const Digest& question, const std::string& answer, const Strings& files,
                    int64_t asked) = 0;
};

struct MpiWrapper;

// What a wrapper says that it would do for one compile.
struct ShownCommands {
  std::string notes;  // What the wrapper prints to standard output before it compiles.
  Strings compile;    // Empty if there is no such wrapper, or if it does not say.
  Strings listing;    // Run after a successful compile, to list the headers. May be empty.

  static auto fields(auto& self) { return std::tie(self.notes, self.compile, self.listing); }
};

// Whether these programs, with which a command starts, may be wrappers that show their commands.
// Those are Kokkos's scripts, also behind MPI's wrapper. Reads no file.
bool mayShowCommands(const Strings& programs);

// Safe on any thread.
class Toolchain {
 public:
  // Compilers run in the site's manifest folder. `nvcc` may be empty; see findNvcc.
  Toolchain(Site site, const std::string& nvcc, ProbeMemory& memory);
  // Only for givenCommand() and shownCommands().
  Toolchain(std::string folder, ProbeMemory& memory);

  // Neither starts a process. surroundings() encodes the folder, the nvcc and the environment
  // variables that select or affect compilers. baseCommand() is the compiler and the profile's
  // options, without the toolkit's folders.
  [[nodiscard]] std::string surroundings() const;
  [[nodiscard]] Strings baseCommand(const CompileProfile& profile) const;

  // Replaces the architecture `native`. Throws if this machine has no GPU.
  void resolveMachine(CompileProfile& profile);

  // Throws if the compiler is missing, or refuses the options.
  CompileCommand command(const CompileProfile& profile);

  // For another build system's compile. `words` are the compiler's path and the options to probe it
  // with. The result has the language that the driver takes the source for. Throws like command().
  CompileCommand givenCommand(const CompileProfile& profile, Strings words, GivenCompile given);

  // Asks programs for which mayShowCommands() holds. Nothing is compiled.
  ShownCommands shownCommands(const Strings& programs, const Strings& arguments);

  // For host code, which needs no toolkit but may use one. Null if there is none that works.
  const Toolkit* optionalToolkit(const Options& options);
  // Why optionalToolkit() gave null although a toolkit is installed; else empty.
  std::string toolkitFailure();

  // For each pass of a compiler that lists its macros: the #define and #undef lines that lead up to
  // the first line of a source, without those of forced headers. A built-in macro that no compiler
  // lists, such as __has_include, is defined as kBuiltInBody. Throws if the compiler fails.
  Strings startingMacros(const CompileCommand& command);
  static constexpr std::string_view kBuiltInBody = "KFLAGS_BUILT_IN";

  std::string versionOf(const CompileCommand& command);  // For a report.

  LinkerFacts linker(const HostDriver& host, const Options& options);

  // False once a probe's result has depended on a wrapper or on the machine's hardware. Such a
  // result may change although no file has.
  [[nodiscard]] bool answersLast() const { return answersLast_; }

 private:
  struct Answer {
    std::mutex mutex;
    std::optional<std::string> bytes;
  };

  // Returns the stored result for `question`, or else calls `ask`. `ask` returns the result and the
  // files that it depends on; with no files, the result is not kept for later runs. A stored result
  // is also discarded if `stillHolds` rejects it.
  template <typename T>
  T answer(const Digest& question, const std::function<std::pair<T, Strings>()>& ask,
           const std::function<bool(const T&)>& stillHolds = {});
  const Toolkit& toolkit(const Options& options);
  const JitLibrary& library(Backend backend, const Toolkit* toolkit);
  const Toolkit& toolkitWith(const std::string& host, const Strings& architectures = {});
  Strings librariesOf(const Strings& programs);
  MpiWrapper mpiWrapper(const std::string& program);
  CompilerFacts askCompiler(const CompileCommand& command, const HostDriver& driver,
                            const std::string& host);
  void probe(CompileCommand& command, const HostDriver& driver, const std::string& host);

  Site site_;
  std::optional<std::string> nvcc_;
  ProbeMemory& memory_;
  std::atomic<bool> answersLast_ = true;

  std::mutex answersMutex_;
  std::map<std::string, Answer> answers_;
  std::recursive_mutex toolkitMutex_;
  std::optional<Toolkit> toolkit_;
  std::optional<Toolkit> hipToolkit_;
  std::optional<Nvrtc> nvrtc_;
  std::optional<Hiprtc> hiprtc_;
  Strings failedHosts_;
  std::string toolkitFailure_;
};

}  // namespace kflags
