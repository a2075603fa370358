// Any project's compile_commands.json, the launcher's log, or one configuration of a Visual Studio
// project or solution, with each command taken apart.
#pragma once

#include <map>
#include <set>

#include "kflags/support/console.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/foreign_command.h"

namespace kflags {

using MacroOptions = std::map<std::string, MacroOption>;

// What a Visual Studio project says of a unit, beyond its command.
struct MsbuildItem {
  std::string type;                       // "ClCompile", "CudaCompile" or "CustomBuild".
  MacroOptions definitions;               // Its PreprocessorDefinitions, or for CUDA its Defines.
  MacroOptions projectDefinitions;        // The same list for a file that does not set its own.
  MacroOptions optionDefinitions;         // Each -D among its AdditionalOptions.
  MacroOptions projectOptionDefinitions;  // Likewise for a file that does not set its own.

  // What may change the compile but is no part of the command: the platform, the toolset, the CUDA
  // version, and all metadata that kflags does not know.
  std::map<std::string, std::string> settings;

  // The rest is for CudaCompile only.
  std::string cudaVersion;  // Of the build customization, as "11.4". Empty if it is not known.
  std::string compilation;  // NvccCompilation: "compile", "ptx", "cubin" and so on.
  bool usesHostDefines = false;
  bool dropsDefines = false;    // NVIDIA's command for this kind of output has no place for them.
  bool mayDropDefines = false;  // The unit has them, but only as the CUDA version is not known.
  // What UseHostDefines passes if it is on: the project's PreprocessorDefinitions, and never a
  // file's own, nor a /D among the AdditionalOptions.
  MacroOptions hostDefinitions;
  MacroOptions
      hostOptionDefinitions;  // Each /D among the project's AdditionalOptions for ClCompile.
};

struct DatabaseUnit {
  Location where;      // Of its entry.
  std::string file;    // As written.
  std::string path;    // Absolute, as are the other paths.
  std::string folder;  // Where the compiler ran.
  std::string output;
  std::string target;  // Its project's name, or else as far as the path of its output tells.
  Language language = Language::kCxx;
  Product product = Product::kObject;
  std::string compiler;
  Strings before;  // The compiler.
  Strings words;   // After the compiler, as they are written.
  Backend backend = Backend::kHost;
  bool isOnWindows = false;
  bool isWrapped = false;
  bool links = true;  // Its command makes a program, and not only an object.

  MacroOptions macros;
  std::set<std::string> undefined;  // By a -U that no -D follows.
  std::set<std::string>
      withdrawn;  // Those for which a -U has undone a -D, and that `undefined` lacks.
  std::set<std::string> impliedMacros;  // By other options.
  Strings includeFolders;               // Of -I and its kin, then of -isystem and its kin.
  Strings systemFolders;
  Strings forcedIncludes;
  std::string standard;  // "17"; empty if it is the compiler's default.

  std::vector<Argument> others;  // All else but the input and the outputs, with those of paths.
  std::optional<MsbuildItem> item;

  [[nodiscard]] bool isCuda() const { return language == Language::kCuda; }
};

// A command that is no compile. It may be a link.
struct OtherCommand {
  ForeignCommand command;
  std::string folder;
  Location where;
};

// What reading a database has passed over, in words for the user.
struct Omission {
  Location where;
  std::string what;
  std::string why;
};

struct DatabaseEntries {
  std::vector<DatabaseUnit> units;
  std::vector<OtherCommand> others;
  std::vector<Omission> omissions;
};

// A step of a build, before its commands are taken apart.
struct BuildEntry {
  Location where;
  std::string folder;  // Absolute. The other paths start there.
  std::string file;    // Empty for a link.
  std::vector<ForeignCommand> chain;
  std::string output = {};  // If the commands need not say it.
  std::string target = {};  // Likewise.
  std::optional<MsbuildItem> item = {};
};

DatabaseEntries readEntries(const std::vector<BuildEntry>& entries, const FileReader& reader,
                            Console& console);

// Whether a log's commands count if their source has since been deleted.
enum class DeletedSources { kSkip, kKeep };

// Those of a compile database or a launcher's log. `base` is the folder that relative paths start
// at.
DatabaseEntries readEntries(const Document& document, const std::string& base,
                            const FileReader& reader, Console& console,
                            DeletedSources deleted = DeletedSources::kSkip);

// A Visual Studio project's link, in one configuration.
struct ProjectLink {
  std::string name;    // The `target` of its units.
  std::string kind;    // Its ConfigurationType.
  std::string output;  // The name of what it makes, without an extension.
  Strings references;  // The names of the projects whose libraries it takes.
  Strings libraries;   // As written, or absolute if they have a folder.
  Strings libraryFolders;
  Strings options;

  // The other metadata of Link or Lib, as "SubSystem", and those of the device link, as
  // "CudaLink.GPUDebugInfo". Those that only name an output are left out.
  std::map<std::string, std::string> settings;
};

struct Database : DatabaseEntries {
  // `path` is a compile database, its folder, a launcher's log, or a word that isMsbuildPath.
  // Throws if it is none of those, or has no C, C++ or CUDA unit.
  Database(const std::string& path, Console& console,
           DeletedSources deleted = DeletedSources::kSkip);

  std::shared_ptr<const Document> document;
  std::string folder;  // Of the document.

  // These are empty unless it is a Visual Studio project or solution.
  std::string configuration;  // "Debug|x64"
  std::vector<ProjectLink> projects;
};

// Whether the word names a .vcxproj, .sln or .slnx, with or without a configuration after a colon:
// `app.vcxproj:Debug|x64`. It goes by the text alone.
bool isMsbuildPath(std::string_view word);

// For a project or solution, a word `path:Debug|x64` for each configuration; after `:Debug`, for
// each platform of that one. For anything else, just `path`. MSBuild runs once for each file,
// however many of these words become a Database.
Strings buildsIn(const std::string& path);

// The advice for a database that has no CUDA unit.
inline constexpr const char* kHelpForMissingCuda =
    "FindCUDA and custom commands leave nvcc out; record the build with `bear --` instead";

// -E, -M and the like.
bool makesNoCode(const Argument& argument);

// An absolute path for one in a command that ran in `folder`.
std::string pathFrom(const std::string& folder, std::string_view text);

// A folder of CUDA's or HIP's headers, which kflags finds by itself.
bool isToolkitFolder(const std::string& folder);

// CMake defines `<target>_EXPORTS` for the units of each shared library.
inline bool isExportMacro(std::string_view name) { return name.ends_with("_EXPORTS"); }

}  // namespace kflags
