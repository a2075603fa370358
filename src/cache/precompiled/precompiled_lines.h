// A precompiled header of the config header and of the lines with which some units start. It lies
// in a temporary folder for as long as this object lives, and is never stored.
//
// A unit that takes it is not edited, so the unit reads its first lines again. Those lines have
// been shown to have no effect the second time.
#pragma once

#include <unordered_set>

#include "kflags/scan/first_lines.h"
#include "unit/analysis.h"

namespace kflags {

// Some first lines of a unit, under the unit's options.
struct Opening {
  FirstLines lines;
  std::string ownFolder;  // The source's, if the lines may mean something else in another folder.
  Digest key;             // Equal for units that can share a precompiled header of these lines.
};

Outline outlineOfUnit(const CompileRequest& request);

// The shortest comes first. There are none if the unit's options or its compiler rule them out.
std::vector<Opening> openingsOf(const CompileRequest& request, UnitServices& services);

// Safe on any thread, once it is made.
class PrecompiledLines {
 public:
  // Precompiles an opening of the request's unit, unless it has fewer bytes of code than
  // `leastCode`, or a compile with it might differ from a plain one.
  static Precompilation make(const CompileRequest& request, const Opening& opening,
                             size_t leastCode, UnitServices& services, const Runner& runner);

  explicit PrecompiledLines(const CompileSetup& setup) : setup_(setup) {}

  // A compile that takes the header, with the files that a plain one would list. Null if it fails
  // or warns, or if its object may have another path or name than a plain one.
  [[nodiscard]] std::unique_ptr<CompilerRun> compile(const CompileRequest& request,
                                                     UnitServices& services,
                                                     const Runner& runner) const;

  // Whether the analysis of such a compile leaves no doubt that a plain one is the same.
  [[nodiscard]] bool holdsFor(const Analysis& analysis) const;

 private:
  class Maker;

  [[nodiscard]] bool mayReadPaths(const std::string& file) const;

  const CompileSetup& setup_;
  const TempFolder folder_{scratchParent()};
  Strings files_;  // The headers that were precompiled, as a plain compile lists them.
  // Has `files_`, and all else that a dependency file lists because of the precompiled header.
  std::unordered_set<std::string> listedNames_;
  bool renamesHeaders_ = false;  // The compiler knows some header by another path than a unit does.
  Strings renamedFolders_;       // The folders of the headers that it knows by absolute paths.
  bool needsOwnCode_ = false;    // A unit with nothing but first lines would get another object.

  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, bool> readsPaths_;  // By file.
};

}  // namespace kflags
