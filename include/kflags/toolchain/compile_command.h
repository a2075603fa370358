// A compiler with its options, parsed, and all that is known of what it does with them.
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
  bool usesNvrtc = false;       // Or hiprtc.
  bool reportsFigures = false;  // Its messages have those of ptxas.

  [[nodiscard]] Backend backend() const;
  [[nodiscard]] std::string_view outputExtension() const {
    return product == Product::kObject ? host->objectExtension() : imageExtension(product);
  }
};

// Another build system's compile, which has to run as it was written.
struct GivenCompile {
  Strings wrapper;      // What stands before the compiler, and may change what that gets.
  Strings start;        // The compiler and all options but those that a job has its own of.
  Strings sourceWords;  // See CompileJob.
  std::string output = {};
  // nvcc passes C and C++ on to the host compiler. For other compilers, the profile has the
  // language.
  Language sourceLanguage = Language::kCuda;
  // The source ends in `.c` and no option names its language, so the driver decides.
  bool isLanguageGuessed = false;
};

// Has no source and no output.
struct CompileCommand {
  // `commandWords` start with the program. Response files are read from `runFolder`.
  CompileCommand(const CompileProfile& profile, Strings commandWords, std::string runFolder);

  // Takes in what the compiler said of itself. A wrapper may have added arguments of its own.
  void learn(CompilerFacts answer, bool isWrapped);

  // The program and its options, without forced headers and without options for a dependency file,
  // as a job has its own. A listing also goes without those that change the preprocessed text.
  [[nodiscard]] Strings start(Goal goal) const;

  // Adds what this command knows. `stableName` is the same for the unit in every variant.
  [[nodiscard]] CompileJob completed(CompileJob job, const std::string& stableName = {}) const;

  // `start` is this command with more options. Gives it in the words of clang, which editors run:
  // only what decides how a source reads.
  [[nodiscard]] Strings forEditors(const Strings& start) const;

  // start(Goal::kCompile) behind any wrapper, as it is run to ask the compiler about itself.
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
  [[nodiscard]] bool isUnoptimised() const;  // Of host code. True where that is not known.

  // Of the paths in its preprocessed text and its dependency file.
  [[nodiscard]] Encoding pathEncoding() const;
  [[nodiscard]] bool isRelocatable() const;
  // Whether the language is C, or an option is -ansi or names one of these standards, such as "11".
  [[nodiscard]] bool isCOrUsesStandard(const Strings& standards) const;
  // How the names start that may or may not be macros in a pass, whatever `facts` lists.
  [[nodiscard]] Strings unsureMacroPrefixes() const;
  [[nodiscard]] bool searchesBesideEveryIncluder() const;  // And not only beside the last.
  // clang puts a line into the name of a lambda, and with debug information a checksum of each
  // file into the object. Any compiler but GCC is taken to do likewise.
  [[nodiscard]] bool hidesLinesInObjects() const { return facts.gccVersion == 0; }
  // Whether a job gets its kernels' figures though the user has not asked, to keep them for `diff`.
  [[nodiscard]] bool keepsFigures() const;
  // Those of an output, in the words of ptxas, if its compile does not print them.
  [[nodiscard]] std::string unprintedFigures(const std::string& output) const;

  Backend backend;
  Language language;
  Product product;
  bool reportsFigures;
  std::string outputExtension;
  const Driver* driver;            // Null for a compiler that is a library.
  const GpuDriver* gpu = nullptr;  // The same, for a compiler of `.cu` files.
  const JitLibrary* library = nullptr;
  const Toolkit* toolkit = nullptr;

  std::string folder;
  Strings words;
  std::string launcher;  // That was named with the compiler; may be empty.
  Strings environment;   // NAME=value, for each variable that it reads.
  ParsedCommand parsed;
  // What the words alone do not show: arguments from the environment, a wrapper or a configuration
  // file, and a copy of each argument that does more for this compiler than `parsed` first said.
  std::vector<Argument> hiddenArguments;
  CompilerFacts facts;
  std::optional<GivenCompile> given;  // If there is one, it runs in place of `words`.

 private:
  void learnHiddenArguments();
};

// Whether the compiler plans the same steps for this source as for the one that it was asked about.
// Whether a wrapper passes this source, the given output and the words for the switches on as they
// are. Starts a process, unless mayTreatSourcesDifferently() is false. Nothing is compiled.
bool treatsSourceLikeOthers(const CompileCommand& command, const std::string& source,
                            const Strings& switchWords = {});

}  // namespace kflags
