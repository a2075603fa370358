// Brings the artifacts of variants up to date, compiling as little as is safe.
#pragma once

#include <span>

#include "kflags/project/project.h"
#include "kflags/project/shard.h"
#include "kflags/toolchain/launcher.h"

namespace kflags {

struct CompileCommand;

// When the first lines of host units are precompiled. KFLAGS_PRECOMPILE sets it.
enum class Precompiles { kNever, kWhereItPays, kAlways };

struct BuildRequest {
  Strings targets;    // All active ones if empty.
  unsigned jobs = 0;  // If 0, one more than there are cores, which keeps them busy to the end.
  bool keepGoing = false;
  bool verbose = false;
  bool explain = false;
  bool dryRun = false;    // May run the preprocessor, but writes nothing that lasts.
  bool measures = false;  // Get each kernel's figures, and print the messages of failures only.
  bool isQuiet = false;   // Print no tool's messages. The report has those of each failure.
  bool verifiesReuse = false;  // Compile each reused unit too. KFLAGS_VERIFY_REUSE turns this on.
  Precompiles precompiles = Precompiles::kNever;

  // A failure, even an Error, stops only its own variant. An inactive target is skipped.
  bool isOneOfMany = false;

  std::string nvcc;
  std::string launcherText;  // As the user gave it.
  unsigned remoteJobs = 0;   // If not 0, the launcher runs this many compiles on other machines.
  CompileLauncher launcher;  // Set by completedRequest, from the two members above.

  // The request's launcher if it has one; else any that was named with the compiler, as in
  // CXX="ccache g++".
  [[nodiscard]] CompileLauncher launcherFor(const CompileCommand& command) const;
};

unsigned jobsFor(const BuildRequest& request);

struct KernelFigures {
  std::string name;  // Demangled.
  std::string source;
  std::string arch;
  int64_t registers = 0;
  int64_t spillStores = 0;  // In bytes, like the members below.
  int64_t spillLoads = 0;
  int64_t shared = 0;
  int64_t constant = 0;  // The kernel's arguments, and its source's __constant__ variables.
};

struct BuildReport {
  struct Compile {
    std::string source;
    std::string reason;
  };

  std::string name;
  std::string folder;
  bool ok = true;
  std::vector<std::pair<std::string, Strings>> artifacts;  // By target, as absolute paths.
  std::vector<Compile> compiled;
  Strings precompiled;  // Those of the compiled sources that took a precompiled header.
  Strings reused;
  Strings linked;                  // Targets.
  Strings failed;                  // Sources and targets.
  Strings failureMessages;         // The tool's messages for each entry of `failed`.
  std::string firstError;          // The first line in which a compiler says "error".
  std::vector<Diagnostic> errors;  // Errors of kflags itself, under isOneOfMany.
  std::vector<KernelFigures> kernels;
  Strings compilers;  // Names and versions, if the request measures.

  static BuildReport refusal(std::string name, const Error& failure);

  // What failed, in a few words.
  [[nodiscard]] std::string problem() const {
    return errors.empty() ? join(failed, ", ") : errors[0].message;
  }
};

// Returns one report for each variant. A failed compile or link is in the report. Any other failure
// throws an Error, unless the request has isOneOfMany.
std::vector<BuildReport> build(const Project& project, std::span<const Variant> variants,
                               const BuildRequest& request, Console& console);

// Builds each configuration of the manifest that is in `shard`, with `selection` on top of it.
std::vector<BuildReport> buildAll(const Project& project, const Selection& selection,
                                  const Shard& shard, BuildRequest request, Console& console);

}  // namespace kflags
