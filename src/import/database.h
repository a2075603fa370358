// Any project's compile_commands.json, with each command taken apart.
#pragma once

#include <map>

#include "kflags/support/console.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {

struct DatabaseUnit {
  Location where;      // Of its entry.
  std::string file;    // As written.
  std::string path;    // Absolute, as are the folders below.
  std::string target;  // As far as the path of its object tells.
  Language language = Language::kCxx;
  Product product = Product::kObject;
  std::string compiler;
  Backend backend = Backend::kHost;
  bool isOnWindows = false;

  std::map<std::string, MacroOption> macros;
  Strings includeFolders;
  Strings systemFolders;
  Strings forcedIncludes;
  std::string standard;  // "17"; empty if it is the compiler's default.

  std::vector<Argument> others;  // All else but the input and the outputs.
};

// `base` is the folder that relative paths start at.
std::vector<DatabaseUnit> readUnits(const Document& document, const std::string& base,
                                    const FileReader& reader, Console& console);

struct Database {
  // Throws if it is no compile database. Skips entries that are not C, C++ or CUDA.
  Database(const std::string& path, Console& console);

  std::unique_ptr<Document> document;
  std::vector<DatabaseUnit> units;
};

// A folder of the CUDA toolkit, which kflags finds by itself.
bool isToolkitFolder(const std::string& folder);

// CMake defines `<target>_EXPORTS` for the units of each shared library.
inline bool isExportMacro(std::string_view name) { return name.ends_with("_EXPORTS"); }

}  // namespace kflags
