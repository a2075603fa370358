// Brings the object of one unit up to date. It knows nothing of targets, variants or progress.
#pragma once

#include "kflags/cache/compile_setup.h"
#include "kflags/cache/input_checker.h"
#include "kflags/toolchain/launcher.h"

namespace kflags {

// Enough about how an output was made to say later what has changed.
struct CompileTrace {
  Description setup;
  Digest snapshot;   // Names the files and values of the time in the store; zero if not cached.
  std::string note;  // Why the unit could not be reused as others are.

  static auto fields(auto& self) { return std::tie(self.setup, self.snapshot, self.note); }
};

class PrecompiledLines;

struct CompileRequest {
  const CompileSetup& setup;
  std::string source;  // As the compiler is given it.
  // An absolute path to write the object to. If it is empty, the result has the output instead.
  std::string output;
  Digest present = {};  // The hash of the file at `output`; zero if there is none.
  std::optional<CompileTrace> last = {};  // Of the compile that made that file.
  std::string stableName = {};            // For the output, the same in every variant.
  CompileLauncher launcher = {};
  bool isDryRun = false;       // May preprocess, but compiles and writes nothing.
  bool verifiesReuse = false;  // Also compiles what is reused, and compares.
  bool wantsInputs = false;    // See CompileResult::inputs.
  bool wantsOpenings = false;  // See Lookup::openings.
  // For one of the unit's openings. It makes a compile faster, and changes no result.
  std::shared_ptr<const PrecompiledLines> precompiled = {};
};

// The tiers of the cache, by what they compare.
enum class TierKind { kNames, kDirectives, kText };

struct CompileResult {
  enum class State { kReused, kCompiled, kFailed };

  State state = State::kFailed;
  TierKind tier = TierKind::kNames;  // The one that found a reused object.
  Digest content = {};               // Hash of the object; zero if a dry run cannot know it.
  std::string messages = {};
  std::string reason = {};  // Why the unit was compiled.
  // The lines that change a switch, or a warning: of verifying a reuse, or of a launcher that
  // failed.
  std::vector<Diagnostic> errors = {};
  // The object stays right for as long as the files that were looked at stay as they are.
  bool isProven = false;
  bool readsClock = false;  // A reused unit may use the date or the time.
  bool usedPrecompiled = false;
  int64_t wastedMilliseconds = 0;  // By a compile with a precompiled header that did not count.
  CompileTrace trace = {};
  std::optional<Inputs> inputs = {};  // If the request wants them, and the object is in the cache.

  // For a request with no output path. The last three are those of a failed CompilerRun.
  CompileOutput output = {};
  int exitCode = 0;
  bool hasRemovedOutput = false;
  bool hasRemovedDependencies = false;
};

struct Lookup {
  std::optional<CompileResult> result = {};
  Digest unit = {};                   // The same for requests that may share an object.
  uint64_t expectedMilliseconds = 0;  // Rough; for starting long compiles first.
  // After a miss, if the request wants them: the key of each opening, the shortest first. An
  // opening is some first lines of a unit that could be precompiled, under the unit's options.
  // Units with an equal key can share the precompiled header.
  std::vector<Digest> openings = {};
};

struct Precompilation {
  std::shared_ptr<const PrecompiledLines> header = {};
  std::string obstacle = {};  // Why there is no header.
  bool isTooSmall = false;    // The lines hold too little code; a longer opening may do.
  uint64_t bytes = 0;
  int64_t savedMilliseconds = 0;  // In each compile.
};

// Many units share their work in memory. Processes with one unit each share it through the store.
enum class Workload { kManyUnits, kOneUnit };

class RemoteCache;
struct UnitServices;

// Safe on any thread.
class UnitCache {
 public:
  // `remote` may be null.
  UnitCache(Store& store, RemoteCache* remote, FileTable& files, InputChecker& inputs,
            Workload workload);
  ~UnitCache();

  // Puts the object in place if a tier finds it without the preprocessor.
  Lookup lookUp(const CompileRequest& request);

  // Does the same, or else compares the unit's text, or else compiles the unit. `onMiss` is called
  // before the first of those two steps. Code that does not compile is a result; anything else
  // throws an Error.
  CompileResult compile(const CompileRequest& request, const Runner& runner,
                        const std::function<void()>& onMiss = {});

  // Precompiles one of the openings of the unit's look-up, if it has `leastCode` bytes of code. The
  // header serves only this run.
  Precompilation precompile(const CompileRequest& request, const Digest& opening, size_t leastCode,
                            const Runner& runner);

  // What ptxas said of the unit's kernels, if the store has its object. This starts no compiler.
  std::optional<std::string> figuresOf(const CompileRequest& request);

  // Why `after` would be compiled once `earlier` had compiled `before`, whatever else the store
  // holds; empty if it would be reused.
  std::string impact(UnitCache& earlier, const CompileRequest& before, const CompileRequest& after,
                     const Runner& runner);

 private:
  std::unique_ptr<UnitServices> services_;
};

// If the arguments are those of a job from another machine, runs its compile and returns an exit
// code.
std::optional<int> serveRemoteJob(const Strings& arguments);

}  // namespace kflags
