// How a build runs each compiler and linker. A Dialect spells options; a Driver adds the rest.
#pragma once

#include "kflags/support/encoding.h"
#include "kflags/toolchain/command_parser.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {

// The folders in which a compiler looks for headers. No folder is in two of the first three lists.
struct IncludePath {
  // In the compiler's own order and spelling. Only `#include "..."` searches the first list.
  Strings quoted;
  Strings angled;
  // May be searched, at a place that is not known. Folders that do not exist are among them.
  Strings unordered;
  // Those of all three that surely do not make a header a system header.
  Strings user;

  static auto fields(auto& self) {
    return std::tie(self.quoted, self.angled, self.unordered, self.user);
  }
};

// What a compiler does with one set of options, once every wrapper has had its say.
struct CompilerFacts {
  Strings programs;         // And its libraries and configuration files.
  std::string description;  // Its version, and the command line of the compiler proper.
  Strings searchFolders;    // For headers, including those that do not exist yet.
  Strings macros;           // NAME=VALUE, for each -D.

  // If not empty, it writes no dependency file, but prints a line that starts so for each header.
  std::string includeNote;
  int gccVersion = 0;  // The major one; 0 for another compiler.
  // The program that read the options, which a wrapper is not; and what that and the compiler
  // proper say that they were given.
  std::string driver = {};
  Strings driverWords = {};
  Strings properWords = {};
  Encoding messageEncoding = Encoding::kUtf8;
  // The #define lines that hold as a source starts; empty if the compiler does not list them.
  std::string predefined = {};
  Strings plannedWords = {};  // Options that may define macros, and that only a compile has.
  Strings passMacros = {};    // The names of those that it predefines, but not alike in each pass.

  int clangVersion = 0;                // The major one; 0 for another compiler.
  Language language = Language::kCxx;  // That the other facts are about.
  IncludePath searchOrder = {};        // Without `unordered`; see CompileCommand::includePath.
  bool shortensSystemPaths = false;    // See CompileCommand::listsSystemHeadersByRealPath.
  bool readsConfiguration = false;     // A specs or configuration file may have added options.
  bool mayLookAtSourceNames = false;   // A wrapper that kflags does not know stands before it.
  std::vector<Strings> rehearsedSteps = {};  // Only for such a wrapper.
  // The files and folders in which it looked for its own parts; many do not exist. The facts hold
  // only while the status of each stays the same. They belong in no key.
  Strings watchedPaths = {};

  static auto fields(auto& self) {
    return std::tie(self.programs, self.description, self.searchFolders, self.macros,
                    self.includeNote, self.gccVersion, self.driver, self.driverWords,
                    self.properWords, self.messageEncoding, self.predefined, self.plannedWords,
                    self.passMacros, self.clangVersion, self.language, self.searchOrder,
                    self.shortensSystemPaths, self.readsConfiguration, self.mayLookAtSourceNames,
                    self.rehearsedSteps, self.watchedPaths);
  }
};

// Likewise for a link.
struct LinkerFacts {
  Strings programs;
  std::string description = {};
  Strings folders = {};  // Those that it searches, and the libraries that it looks for there.
  Strings libraries = {};
  std::string driver = {};

  static auto fields(auto& self) {
    return std::tie(self.programs, self.description, self.folders, self.libraries, self.driver);
  }
};

enum class Goal {
  kCompile,
  kPreprocess,
  kListDirectives,   // Preprocess, and keep each #define and #undef in the text.
  kListUserHeaders,  // Only write kDepfile, without system headers, as -MM does. Not for cl.exe.
};

// In a job's scratch folder. Each pass of preprocessed text is a file there that ends in ".ii".
inline constexpr std::string_view kDepfile = "unit.d";

struct CompileJob {
  Language language;
  Product product;
  std::string source;
  std::string output;
  std::string scratch = {};  // If empty, the command is the plain one that editors are shown.
  Goal goal = Goal::kCompile;
  bool keepsText = false;  // Of a compile, where that is free.
  int toolkitVersion = 0;
  std::string folder = {};       // Where the compiler runs.
  std::string profileName = {};  // If not empty, names the profile in place of the output.
  // For another build system's command: the source as that has it, with any words that say what it
  // is. The job then gets nothing that would show in the object.
  Strings sourceWords = {};
  bool keepsFigures = false;  // See takeFigures.
  std::string owner = {};     // Tells apart the objects of one source that a program may link.
  Strings preprocessingWords = {"-E"};  // For GCC and clang.
  bool isRelocatable = false;
  bool hasOwnId = false;  // The command says what tells it from other objects.
  // These two are only for GCC and clang.
  Strings modeWords = {"-c"};  // How far a compile goes.
  bool listsHeaders = true;    // False for a source that is not preprocessed.
};

// What a driver says that it would run for one compile.
struct Rehearsal {
  std::string output;
  // Each has the null device in place of the names of the source and of temporary files.
  std::vector<Strings> steps = {};
  Strings programs = {};     // Those of the steps that no toolkit accounts for, as they are named.
  Strings driverWords = {};  // Options that the driver has been given, and that no step shows.
  bool hasSeveralPasses = false;  // Each with options of its own, of which the probe kept one set.
  bool compilesText = false;      // The compiler proper gets text that is already preprocessed.
};

struct RehearsedSource {
  std::string path;
  Strings words;            // The path, with any options that say what it is.
  std::string output = {};  // May be empty. The rehearsal puts a temporary folder before it.
};

class Driver {
 public:
  virtual ~Driver() = default;

  [[nodiscard]] virtual Backend backend() const = 0;

  // What completes a command that has the compiler and its options.
  // Throws if the compiler cannot take one of the paths.
  [[nodiscard]] virtual Strings arguments(const CompileJob& job) const = 0;

  // NAME=value, for what each of its runs needs.
  [[nodiscard]] virtual Strings variables() const { return {}; }

  // Whether it prints what others write to the scratch folder. It then needs its streams apart, and
  // no launcher can stand before it.
  [[nodiscard]] virtual bool printsItsFiles() const { return false; }
  // After a job: makes its files of what it printed, and leaves only messages in `result`.
  virtual void collect(const CompileJob& /*job*/, ProcessResult& /*result*/) const {}

  // The words that name a source of this language.
  [[nodiscard]] virtual Strings sourceWords(Language language, const std::string& source) const = 0;

  // `command` has no source and no output. Nothing is compiled. There are no steps if the compiler
  // refuses the command, or cannot rehearse.
  [[nodiscard]] virtual Rehearsal rehearse(const Command& command,
                                           const RehearsedSource& source) const = 0;

  // A note for the user, if a failure's messages have a cause that they do not name; else empty.
  [[nodiscard]] virtual std::string advice(std::string_view /*messages*/) const { return {}; }

  // How the names of the macros start that differ between its passes.
  [[nodiscard]] virtual Strings passMacroPrefixes() const { return {}; }

  // Whether it writes the preprocessed text of every pass first, and then compiles that very text.
  [[nodiscard]] virtual bool compilesItsText() const { return false; }
  // For such a compiler: whether a running job has got that far.
  [[nodiscard]] virtual bool hasPreprocessed(const std::string& /*scratch*/) const { return false; }
};

enum class Binary { kExecutable, kStatic, kShared };

struct LinkedLibrary {
  enum class Kind { kArchive, kWholeArchive, kShared };

  std::string path;
  Kind kind;
};

struct LinkJob {
  Binary kind;
  const Options& options;
  const Site& site;
  std::string folder;  // For the output, and for `kLinkDepfile`.
  std::string name;    // Of the output.
  Strings inputs = {};
  std::vector<LinkedLibrary> libraries = {};  // Those of the build. They follow the inputs.
  std::vector<const Toolkit*> toolkits = {};  // Whose runtimes it needs.
  bool deviceLinked = false;
};

inline constexpr std::string_view kLinkDepfile = "link.d";

// Where a linker looks for libraries from outside the build.
struct LibrarySearch {
  Strings folders;
  Strings names;
  Strings candidates;  // What it may have read, if it does not say.
};

class HostDriver;

struct LinkCommand {
  Strings args;
  Strings companions = {};    // Further files that it may write beside the output.
  std::string loadName = {};  // Under which the users of a shared library look for it.
  // If not 0, the arguments from this one on go in a response file.
  size_t responseFrom = 0;
  std::vector<Argument> userArguments = {};  // Those of `args` that came from the manifest.
  // More arguments, that ask for `kLinkDepfile`. An old linker refuses them.
  Strings listInputs = {};
  const HostDriver* searcher = nullptr;  // Tells where it looks for libraries, if it does.
  Strings environment = {};              // NAME=value, for each variable that it reads.
  LinkerFacts facts = {};
  Encoding messageEncoding = Encoding::kUtf8;
  Strings variables = {};  // NAME=value, for what it needs to be given.
  // If the tool cannot write the output alone: takes that out of what it wrote.
  std::optional<std::string> (*unpack)(std::string_view written) = nullptr;
};

// What a tool printed, in UTF-8. One that prints in a code page is cl.exe, or runs that: it also
// loses its carriage returns, and the lines that only name a file that it starts on.
std::string tidyMessages(std::string output, Encoding encoding, const Strings& inputs);

// Removes what `ptxas -v` says of each kernel from the messages, and returns that.
std::string takeFigures(std::string& messages);

class HostDriver : public Driver {
 public:
  // `command` is a compile with no source and no output. Throws if the compiler refuses it.
  [[nodiscard]] virtual CompilerFacts probe(const Command& command, Language language) const = 0;

  // What comes before the manifest's options, for a compile by this compiler itself.
  [[nodiscard]] virtual Strings preliminaries(const std::string& /*compiler*/,
                                              const Options& /*options*/) const {
    return {};
  }
  [[nodiscard]] virtual Strings toolkitFolder(const std::string& path) const = 0;
  [[nodiscard]] virtual std::string_view positionIndependence() const { return {}; }

  // These two give no warnings. The object must suit a link with `link` among its arguments.
  [[nodiscard]] virtual Strings quickProgram(const std::string& source,
                                             const std::string& output) const = 0;
  [[nodiscard]] virtual Strings quickObject(const std::string& source, const std::string& output,
                                            const Strings& link) const = 0;

  [[nodiscard]] virtual std::string_view objectExtension() const = 0;
  [[nodiscard]] virtual std::string binaryName(Binary kind, const std::string& target) const = 0;

  // The file that the users of a library link to.
  [[nodiscard]] virtual std::string importName(const std::string& binary) const { return binary; }

  [[nodiscard]] virtual LinkCommand link(const LinkJob& job) const = 0;
  // `command` is the compiler with the manifest's raw link arguments.
  [[nodiscard]] virtual LinkerFacts probeLinker(const Command& command) const = 0;
  [[nodiscard]] virtual LibrarySearch librarySearch(const LinkCommand& command,
                                                    const std::string& folder) const = 0;
};

const Driver& nvccPassingDriver();  // For C and C++, which nvcc passes on to the host compiler.
const HostDriver& gccDriver();
const HostDriver& msvcDriver();

// For the host compiler of a language, by its name alone: it need not be installed.
const HostDriver& hostDriver(Language language, const Options& options, const Site& site);

// For gcc, clang, or nvcc with one of them: completes a command with no source and no output, so
// that it preprocesses nothing, with one more option for the host compiler.
Command preprocessNothing(Command command, Language language, const std::string& hostOption);

}  // namespace kflags
