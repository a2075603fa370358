// Any project's compile_commands.json, or the launcher's log, with each command taken apart.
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

struct DatabaseUnit {
  Location where;      // Of its entry.
  std::string file;    // As written.
  std::string path;    // Absolute, as are the other paths.
  std::string folder;  // Where the compiler ran.
  std::string output;
  std::string target;  // As far as the path of its output tells.
  Language language = Language::kCxx;
  Product product = Product::kObject;
  std::string compiler;
  Strings before;  // The compiler.
  Backend backend = Backend::kHost;
  bool isOnWindows = false;
  bool isWrapped = false;
  bool links = true;  // Its command makes a program, and not only an object.

  MacroOptions macros;
  std::set<std::string> undefined;      // By a -U that no -D follows.
  std::set<std::string> impliedMacros;  // By other options.
  Strings includeFolders;               // Of -I and its kin, then of -isystem and its kin.
  Strings systemFolders;
  Strings forcedIncludes;
  std::string standard;  // "17"; empty if it is the compiler's default.

  std::vector<Argument> others;  // All else but the input and the outputs, with those of paths.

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

// `base` is the folder that relative paths start at.
DatabaseEntries readEntries(const Document& document, const std::string& base,
                            const FileReader& reader, Console& console);

struct Database : DatabaseEntries {
  // Throws if it is no compile database, or has no C, C++ or CUDA unit.
  Database(const std::string& path, Console& console);

  std::unique_ptr<Document> document;
  std::string folder;
};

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
