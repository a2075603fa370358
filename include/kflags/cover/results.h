// What `kflags cover` has found, and the forms in which it is shown.
#pragma once

#include <array>
#include <optional>

#include "kflags/branches/region.h"
#include "kflags/support/console.h"

namespace kflags {

enum class Coverage {
  kCovered,    // Or, where nothing is compiled, it would be.
  kUncovered,  // A valid variant reaches it, but none has compiled it.
  kUndecided,
  kExcluded,
  kDead,
};
inline constexpr std::array<std::string_view, 5> kCoverageNames = {"covered", "uncovered",
                                                                   "undecided", "excluded", "dead"};

inline constexpr const char* kLeftToOtherShard = "it is left to another shard";

struct CoveredRegion : Region {
  Coverage coverage = Coverage::kDead;
  bool isAsked = true;         // With --changed, it has a changed line.
  std::string condition = {};  // Where it is covered, this may be left out.
  std::string reason = {};     // Why it is not covered.
};

struct CoveredFile {
  std::string path;                    // Absolute.
  std::string name;                    // From the manifest's folder.
  std::vector<CoveredRegion> regions;  // The whole file comes first. `parent` is an index of these.
};

struct BranchCounts {
  void add(const CoveredFile& file);

  [[nodiscard]] size_t of(Coverage coverage) const { return each[static_cast<size_t>(coverage)]; }
  [[nodiscard]] size_t reachable() const {
    return of(Coverage::kCovered) + of(Coverage::kUncovered);
  }

  size_t total = 0;
  std::array<size_t, kCoverageNames.size()> each = {};
};

struct CoveringVariant {
  std::string name;
  Strings args;         // Its -D options.
  Strings sources;      // Those that are compiled for it.
  size_t branches = 0;  // That it adds to the variants before it. For a configuration, all its own.
  bool hasFailed = false;
};

struct CoverFailure {
  struct Place {
    std::string file;  // From the manifest's folder, if it is within that. Empty if there is none.
    int line = 0;
    std::string message;
  };

  // "a.cu:3", or else the unit or target.
  [[nodiscard]] std::string nameOf(const Place& place) const {
    return place.file.empty() ? source : strf("{}:{}", place.file, place.line);
  }

  std::vector<Place> places;  // More than one if they have the same cause.
  Strings args;               // The fewest -D options with which the first place fails.
  std::string command;
  std::string source;      // The unit that fails there, or the target.
  std::string constraint;  // An element for "constraints". Empty if there is no such one.
  std::string messages;    // All that the compiler says with `args`.
  size_t compiles = 0;     // How many of the planned ones have failed for this cause.
};

// What rules some variants out, beyond the manifest.
struct RuledOut {
  std::string subject;  // The text of an #error, a missing header, or why a compiler cannot run.
  bool isHeader = false;
  std::string file = {};
  int line = 0;
  std::string condition = {};
  std::string constraint = {};  // As in CoverFailure.
};

// Changed lines that have the same coverage, with no other changed line between them.
struct ChangedLines {
  std::string file;
  std::vector<int> lines;  // Blank lines and comments do not count.
  Coverage coverage;
  std::string reason;
};

// `next` has one line. It joins the last range if that is of its kind.
void addChangedLine(std::vector<ChangedLines>& ranges, const ChangedLines& next);

struct CoverResults {
  enum class Kind { kCompiled, kListed, kConfigs };

  [[nodiscard]] BranchCounts counts() const;
  [[nodiscard]] size_t compileCount() const;
  [[nodiscard]] size_t changedLineCount(std::optional<Coverage> coverage = {}) const;

  Kind kind = Kind::kCompiled;
  std::string project;  // The manifest's name.
  std::string folder;   // The manifest's.
  std::vector<CoveredFile> files;
  std::vector<CoveringVariant> variants;
  size_t reused = 0;  // Of the variants' compiles.
  size_t shrinkingCompiles = 0;
  std::vector<CoverFailure> failures;
  std::vector<RuledOut> errorLines;
  std::vector<RuledOut> missing;
  std::vector<CoverFailure::Place> warnings;  // About anything else that limits the results.
  std::string revision;                       // Of --changed.
  std::vector<ChangedLines> changed;
};

// One warning for each thing that is missing, and for each run of changed lines that is not
// covered.
std::vector<Diagnostic> coverWarnings(const CoverResults& results);

std::vector<Diagnostic> coverErrors(const CoverResults& results);  // One for each failure.

std::string coverText(const CoverResults& results, ErrorFormat format, Color color);
std::string coverJson(const CoverResults& results);
std::string coverMarkdown(const CoverResults& results);

// Empty paths are left out. Both functions throw if a file that kflags did not write is in the way.
struct CoverFiles {
  void check() const;
  void write(const CoverResults& results) const;

  std::string folder;  // For report.html and results.json.
  std::string lcov;
};

}  // namespace kflags
