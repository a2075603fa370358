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
  // The folders of the three lists whose headers are certainly not system headers.
  Strings user;

  static auto fields(auto& self) {
    return std::tie(self.quoted, self.angled, self.unordered, self.user);
  }
};

// The result of probing a compiler with one set of options, including those that wrappers add.
struct CompilerFacts {
  Strings programs;         // The compiler's programs, libraries and configuration files.
  std::string description;  // Its version, and the command line of the compiler proper.
  Strings searchFolders;    // For headers, including those that do not exist yet.
  Strings macros;           // NAME=VALUE, for each -D.

  // The prefix of the line that /showIncludes prints for each header. Empty for a compiler that
  // writes a depfile.
  std::string includeNote;
  int gccVersion = 0;  // The major one; 0 for another compiler.
  // `driver` is the real compiler driver, behind any wrapper. The two lists are the arguments that
  // the driver and the compiler proper, such as cc1plus, report.
  std::string driver = {};
  Strings driverWords = {};
  Strings properWords = {};
  Encoding messageEncoding = Encoding::kUtf8;
  // The #define lines that hold as a source starts; empty if the compiler does not list them.
  std::string predefined = {};
  Strings plannedWords = {};  // Options that may define macros, and that only a compile has.
  Strings passMacros = {};    // Names of predefined macros that differ between passes.

  int clangVersion = 0;                // The major one; 0 for another compiler.
  Language language = Language::kCxx;  // The language that was probed.
  IncludePath searchOrder = {};        // Without `unordered`; see CompileCommand::includePath.
  bool shortensSystemPaths = false;    // See CompileCommand::listsSystemHeadersByRealPath.
  bool readsConfiguration = false;     // A specs or configuration file may have added options.
  bool mayLookAtSourceNames = false;   // An unknown wrapper stands before the compiler.
  std::vector<Strings> rehearsedSteps = {};  // Only for such a wrapper.
  // The files and folders in which the compiler looked for its own parts; many do not exist. The
  // facts hold only while the status of each stays the same. They belong in no key.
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

// The result of probing a linker with one set of options.
struct LinkerFacts {
  Strings programs;
  std::string description = {};
  Strings folders = {};  // The default search folders, and the libraries that every link gets.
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
  bool keepsText = false;  // A compile also keeps its preprocessed text, if that costs nothing.
  int toolkitVersion = 0;
  std::string folder = {};       // Where the compiler runs.
  std::string profileName = {};  // If not empty, names the profile in place of the output.
  // For another build system's command: the source as that command spells it, with any options that
  // name its language. The driver then adds no option that would change the object.
  Strings sourceWords = {};
  bool keepsFigures = false;  // See takeFigures.
  std::string owner = {};     // Tells apart the objects of one source that a program may link.
  Strings preprocessingWords = {"-E"};  // For GCC and clang.
  bool isRelocatable = false;
  bool hasOwnId = false;  // The command already has clang's -cuid.
  // These two are only for GCC and clang.
  Strings modeWords = {"-c"};  // How far a compile goes.
  bool listsHeaders = true;    // False for a source that is not preprocessed.
};

// What a driver says that it would run for one compile.
struct Rehearsal {
  std::string output;
  // The planned commands, with the null device in place of the source and of temporary files.
  std::vector<Strings> steps = {};
  Strings programs = {};          // The steps' programs that are not part of a toolkit, as named.
  Strings driverWords = {};       // Options that the driver has been given, and that no step shows.
  bool hasSeveralPasses = false;  // Passes differ in options, and the probe kept one set.
  bool compilesText = false;      // The compiler proper gets text that is already preprocessed.
};

struct RehearsedSource {
  std::string path;
  Strings words;            // The path, with any options that name its language.
  std::string output = {};  // May be empty. The rehearsal puts a temporary folder before it.
};

class Driver {
 public:
  virtual ~Driver() = default;

  [[nodiscard]] virtual Backend backend() const = 0;

  // The arguments to append to the compiler and its options, for this job. Throws if the compiler
  // cannot take one of the paths.
  [[nodiscard]] virtual Strings arguments(const CompileJob& job) const = 0;

  // NAME=value, for the variables that every run of the compiler needs.
  [[nodiscard]] virtual Strings variables() const { return {}; }

  // Whether the compiler prints its depfile and preprocessed text, rather than write them to the
  // scratch folder. It then needs Streams::kApart, and cannot run behind a launcher.
  [[nodiscard]] virtual bool printsItsFiles() const { return false; }
  // After a job: writes the printed depfile and text to the scratch folder, and leaves only
  // messages in `result`.
  virtual void collect(const CompileJob& /*job*/, ProcessResult& /*result*/) const {}

  // The words that name a source of this language.
  [[nodiscard]] virtual Strings sourceWords(Language language, const std::string& source) const = 0;

  // `command` has no source and no output. Nothing is compiled. There are no steps if the compiler
  // refuses the command, or cannot rehearse.
  [[nodiscard]] virtual Rehearsal rehearse(const Command& command,
                                           const RehearsedSource& source) const = 0;

  // A note for the user, if a failure's messages have a cause that they do not name; else empty.
  [[nodiscard]] virtual std::string advice(std::string_view /*messages*/) const { return {}; }

  // Prefixes of the names of macros that differ between the compiler's passes.
  [[nodiscard]] virtual Strings passMacroPrefixes() const { return {}; }

  // Whether the compiler writes the preprocessed text of every pass first, and then compiles that
  // very text.
  [[nodiscard]] virtual bool compilesItsText() const { return false; }
  // If compilesItsText(): whether a running job has finished preprocessing.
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
  std::vector<LinkedLibrary> libraries = {};  // Built by kflags. They follow the inputs.
  std::vector<const Toolkit*> toolkits = {};  // The toolkits whose runtime libraries are linked.
  bool deviceLinked = false;
};

inline constexpr std::string_view kLinkDepfile = "link.d";

// Where a linker looks for libraries from outside the build.
struct LibrarySearch {
  Strings folders;
  Strings names;
  Strings candidates;  // Libraries that a linker without a depfile may have read.
};

class HostDriver;

struct LinkCommand {
  Strings args;
  Strings companions = {};    // Further files that the linker may write beside the output.
  std::string loadName = {};  // A shared library's soname, if the manifest sets one.
  // If not 0, the arguments from this one on go in a response file.
  size_t responseFrom = 0;
  std::vector<Argument> userArguments = {};  // Those of `args` that came from the manifest.
  // More arguments, that ask for `kLinkDepfile`. An old linker refuses them.
  Strings listInputs = {};
  const HostDriver* searcher = nullptr;  // Gives the LibrarySearch; null if there is no search.
  Strings environment = {};              // NAME=value, for each variable that the tool reads.
  LinkerFacts facts = {};
  Encoding messageEncoding = Encoding::kUtf8;
  Strings variables = {};  // NAME=value, for the variables to set for the tool.
  // For a tool that can only write an archive around the output: extracts the output.
  std::optional<std::string> (*unpack)(std::string_view written) = nullptr;
};

// Converts a tool's messages to UTF-8. Messages in a code page come from cl.exe, so they also lose
// their carriage returns, and the lines in which cl.exe echoes the name of an input.
std::string tidyMessages(std::string output, Encoding encoding, const Strings& inputs);

// Removes the kernel figures of `ptxas -v` from the messages, and returns the removed lines.
std::string takeFigures(std::string& messages);

class HostDriver : public Driver {
 public:
  // `command` is a compile with no source and no output. Throws if the compiler refuses it.
  [[nodiscard]] virtual CompilerFacts probe(const Command& command, Language language) const = 0;

  // The arguments that precede the manifest's options, when this compiler runs without nvcc.
  [[nodiscard]] virtual Strings preliminaries(const std::string& /*compiler*/,
                                              const Options& /*options*/) const {
    return {};
  }
  [[nodiscard]] virtual Strings toolkitFolder(const std::string& path) const = 0;
  [[nodiscard]] virtual std::string_view positionIndependence() const { return {}; }

  // Arguments that build a small generated C++ source, without warnings. quickObject's object must
  // suit a link that has `link` among its arguments.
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

// For gcc, clang, or nvcc with one of them: completes a command that has no source and no output,
// so that it preprocesses an empty source and gives `hostOption` to the host compiler.
Command preprocessNothing(Command command, Language language, const std::string& hostOption);

}  // namespace kflags
