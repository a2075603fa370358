// A parsed compiler command, and what probes have shown about the compiler under those options.
#pragma once

#include "kflags/toolchain/jit.h"

namespace kflags {

// What a group of sources is compiled with, in the manifest's words.
struct CompileProfile {
  Options options;
  Language language = Language::kCxx;
  Product product = Product::kObject;
  const HostDriver* host = nullptr;  // For CUDA, the one behind nvcc.
  bool positionIndependent = false;
  bool usesNvrtc = false;       // Compiled by a run-time library: NVRTC or hiprtc.
  bool reportsFigures = false;  // The compile reports each kernel's registers and memory.

  [[nodiscard]] Backend backend() const;
  [[nodiscard]] std::string_view outputExtension() const {
    return product == Product::kObject ? host->objectExtension() : imageExtension(product);
  }
};

// Another build system's compile, which has to run as it was written.
struct GivenCompile {
  Strings wrapper;      // Words before the compiler, which may change its arguments.
  Strings start;        // The compiler and its options, without those that a CompileJob adds.
  Strings sourceWords;  // See CompileJob.
  std::string output = {};
  // nvcc passes C and C++ on to the host compiler. For other compilers, the profile has the
  // language.
  Language sourceLanguage = Language::kCuda;
  // The source ends in `.c` and no option names its language, so the driver decides.
  bool isLanguageGuessed = false;
};

// A compiler and its options, without a source or an output. A CompileJob adds those.
struct CompileCommand {
  // `commandWords` start with the program. Response files are read from `runFolder`.
  CompileCommand(const CompileProfile& profile, Strings commandWords, std::string runFolder);

  // Stores the result of the compiler probe, and updates the arguments' effects from it. With
  // `isWrapped`, also collects the arguments that a wrapper has added.
  void learn(CompilerFacts answer, bool isWrapped);

  // The program and its options, without forced headers and without options for a dependency file,
  // which each job adds itself. Goal::kListDirectives also drops options that only change the
  // preprocessed text.
  [[nodiscard]] Strings start(Goal goal) const;

  // Fills in the job's members that follow from this command. `stableName` names the unit, and is
  // the same in every variant.
  [[nodiscard]] CompileJob completed(CompileJob job, const std::string& stableName = {}) const;

  // Translates `start`, which is this command with more options, for clangd. Keeps only the options
  // that affect parsing and warnings.
  [[nodiscard]] Strings forEditors(const Strings& start) const;

  // The command with which probes start: any wrapper, and then start(Goal::kCompile).
  [[nodiscard]] Command question() const;

  [[nodiscard]] Strings forcedHeaders() const;
  [[nodiscard]] std::vector<Argument> allArguments() const;
  [[nodiscard]] bool compilesItsText() const {
    return driver != nullptr && driver->compilesItsText();
  }
  // Whether a job can give preprocessed text that stands for the object.
  [[nodiscard]] bool textIsComparable() const;

  [[nodiscard]] IncludePath includePath() const;
  // GCC names a system header by its real path, where that is shorter than the path it found.
  [[nodiscard]] bool listsSystemHeadersByRealPath() const { return facts.shortensSystemPaths; }

  // Whether a wrapper may look at a source's name or a switch. Then ask treatsSourceLikeOthers for
  // each source.
  [[nodiscard]] bool mayTreatSourcesDifferently() const { return facts.mayLookAtSourceNames; }

  // Whether the object may hold the value of a constant of the config header that no code reads.
  // From C++17, for ELF, the header declares its constants `inline`, unless the manifest has no
  // guard.
  [[nodiscard]] bool keepsUnusedConstants() const;
  // Likewise for a constant that is not `inline`: GCC keeps it in an unoptimised object, and in
  // debug information at any level of optimisation. clang does neither.
  [[nodiscard]] bool keepsUnusedStaticConstants() const;
  // Whether host code is unoptimised; true if that is not known.
  [[nodiscard]] bool isUnoptimised() const;

  // The encoding of the paths in the compiler's preprocessed text and depfile.
  [[nodiscard]] Encoding pathEncoding() const;
  [[nodiscard]] bool isRelocatable() const;
  // Whether the language is C, or an option is -ansi or names one of these standards, such as "11".
  [[nodiscard]] bool isCOrUsesStandard(const Strings& standards) const;
  // Prefixes of the names that may or may not be macros in a pass, whatever `facts` lists.
  [[nodiscard]] Strings unsureMacroPrefixes() const;
  // Whether `#include "..."` searches the folder of every open includer, as cl.exe does, and not
  // only that of the innermost.
  [[nodiscard]] bool searchesBesideEveryIncluder() const;
  // clang puts a line into the name of a lambda, and with debug information a checksum of each
  // file into the object. Any compiler but GCC is taken to do likewise.
  [[nodiscard]] bool hidesLinesInObjects() const { return facts.gccVersion == 0; }
  // Whether a job gets its kernels' figures though the user has not asked, to keep them for `diff`.
  [[nodiscard]] bool keepsFigures() const;
  // The kernel figures of `output`, in the format of `ptxas -v`. Empty if the compile prints the
  // figures itself.
  [[nodiscard]] std::string unprintedFigures(const std::string& output) const;

  Backend backend;
  Language language;
  Product product;
  bool reportsFigures;
  std::string outputExtension;
  const Driver* driver;            // Null for a compiler that is a library.
  const GpuDriver* gpu = nullptr;  // Equal to `driver` for a `.cu` compiler; else null.
  const JitLibrary* library = nullptr;
  const Toolkit* toolkit = nullptr;

  std::string folder;
  Strings words;
  std::string launcher;  // As "ccache" in CXX="ccache g++"; may be empty.
  Strings environment;   // NAME=value, for each variable that the compiler reads.
  ParsedCommand parsed;
  // What the words alone do not show: arguments from the environment, a wrapper or a configuration
  // file, and a copy of each argument that does more for this compiler than `parsed` first said.
  std::vector<Argument> hiddenArguments;
  CompilerFacts facts;
  std::optional<GivenCompile> given;  // If set, this compile runs in place of `words`.

 private:
  void learnHiddenArguments();
};

// Whether a wrapper plans the same steps for this source, its output and `switchWords` as for the
// probe's source. Starts a process, unless mayTreatSourcesDifferently() is false. Nothing is
// compiled.
bool treatsSourceLikeOthers(const CompileCommand& command, const std::string& source,
                            const Strings& switchWords = {});

}  // namespace kflags
