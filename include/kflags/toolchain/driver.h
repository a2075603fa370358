// How a build runs each compiler and linker. A Dialect spells options; a Driver adds the rest.
#pragma once

#include "kflags/toolchain/compilers.h"

namespace kflags {

// What a compiler does with one set of options, once every wrapper has had its say.
struct CompilerFacts {
  Strings programs;
  std::string description;  // Its version, and the command line of the compiler proper.
  Strings searchFolders;    // For headers, including those that do not exist yet.
  Strings macros;           // NAME=VALUE, for each -D.

  // If not empty, it writes no dependency file, but prints a line that starts so for each header.
  std::string includeNote;
};

enum class Goal {
  kCompile,
  kPreprocess,
  kListDirectives,  // Preprocess, and keep each #define and #undef in the text.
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
};

class Driver {
 public:
  virtual ~Driver() = default;

  [[nodiscard]] virtual Backend backend() const = 0;

  // What completes a command that has the compiler and its options.
  [[nodiscard]] virtual Strings arguments(const CompileJob& job) const = 0;
};

enum class Binary { kExecutable, kStatic, kShared };

struct LinkJob {
  Binary kind;
  const Options& options;
  const Site& site;
  std::string folder;  // For the output, and for `kLinkDepfile`.
  std::string name;    // Of the output.
  Strings inputs = {};
  const Toolkit* toolkit = nullptr;
  bool deviceLinked = false;
  bool loadsLibraries = false;  // Shared ones, from its own folder.
};

inline constexpr std::string_view kLinkDepfile = "link.d";

// Where a linker looks for libraries from outside the build.
struct LibrarySearch {
  Strings folders;
  Strings names;
  Strings candidates;  // What it may have read, if it does not say.
};

struct LinkCommand {
  Strings args;
  Strings companions = {};  // Further files that it may write beside the output.

  // If not 0, the arguments from this one on go in a response file.
  size_t responseFrom = 0;
};

class HostDriver : public Driver {
 public:
  // `command` is a compile with no source and no output. Throws if the compiler refuses it.
  [[nodiscard]] virtual CompilerFacts probe(const Command& command, Language language) const = 0;

  // What comes before the manifest's options, for a compile by this compiler itself.
  [[nodiscard]] virtual Strings preliminaries() const { return {}; }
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
  [[nodiscard]] virtual LibrarySearch librarySearch(const Strings& args,
                                                    const std::string& folder) const = 0;
};

struct Launch {
  std::string program;
  std::string recipeKey;
  bool searchChanged;  // A header has come or gone where the unit looks for its own.
};

// Puts ccache, sccache or the like before a compile.
Command launched(Command command, const Launch& launch);

const Driver& nvccDriver();
const HostDriver& gccDriver();
const HostDriver& msvcDriver();

// For the host compiler of a language, by its name alone: it need not be installed.
const HostDriver& hostDriver(Language language, const Options& options, const Site& site);

// For gcc, clang, or nvcc with one of them: completes a command with no source and no output, so
// that it preprocesses nothing, with one more option for the host compiler.
Command preprocessNothing(Command command, Language language, const std::string& hostOption);

}  // namespace kflags
