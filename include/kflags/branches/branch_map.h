// The condition under which each branch of a project's own files is compiled, and the values of the
// switches that are valid. Nothing is compiled.
#pragma once

#include <deque>

#include "kflags/branches/alternatives.h"
#include "kflags/branches/cases.h"
#include "kflags/branches/region.h"
#include "kflags/branches/vocabulary.h"
#include "kflags/project/project.h"
#include "kflags/toolchain/toolchain.h"

namespace kflags {

struct MapRequest {
  Selection selection = {};
  bool pinsSelection = true;       // Otherwise its values are only where changes start from.
  bool pinsConfigs = true;         // Otherwise only its -D options are pinned.
  bool keepsConfigValues = false;  // Every value that a configuration sets can be chosen.
  // Asked for each compiler's macros and headers. Without it, the map holds for any machine, and
  // every macro that the project does not define is unknown.
  Toolchain* toolchain = nullptr;
  unsigned jobs = 1;
};

struct MappedFile {
  std::string path;        // Absolute, with links resolved.
  std::string name;        // From the manifest's folder.
  size_t firstRegion = 0;  // The whole file. The others follow, in the order of their lines.
  size_t endRegion = 0;
};

// One way through a file. Its conditions are those within the file.
struct Visit {
  struct Part {
    size_t region;
    Formula when;
  };
  std::vector<Part> parts;
};

// A source of a target, in all its passes and with all the values that it may be built with.
struct MappedUnit {
  struct Reading {
    size_t visit;
    Formula when;  // The unit is built, and some pass of it makes this visit.
  };

  const Target* target;  // Null if the manifest has no targets.
  std::string source;    // As in a plan.
  Formula isBuilt = {};
  std::vector<Reading> readings = {};
};

// Something that makes every compile fail that gets there, or an #include that kflags cannot
// follow.
struct Blocker {
  enum class Kind { kErrorLine, kUnknownHeader, kMissingHeader, kMissingTool, kRefusedOptions };

  Kind kind;
  std::string subject;    // The text of the #error, the header's name, or what is wrong.
  std::string file = {};  // An absolute path; empty if there is none.
  int line = 0;
  std::optional<Diagnostic> failure = {};  // For the last two kinds.
  Alternatives when = {};
  bool wasPossible = false;   // Some variant that is valid but for this blocker gets there.
  bool canBeAvoided = false;  // Otherwise no variant gets past it.
};

// A switch that -D can set.
struct FreeSwitch {
  const Switch* spec;
  Formula isSet;  // It needs a -D, on top of the selection.
  Formula isActive;
  Cases<std::optional<Value>> values;  // Where it is active. No valid variant has an unknown one.

  [[nodiscard]] bool isSampled() const { return isNumber(spec->type) && spec->values.empty(); }

  // Its value at the point, or that it is inactive there.
  [[nodiscard]] Formula stateAt(const Point& point) const;
};

class BranchMap {
 public:
  enum class Certainty { kSurely, kPossibly, kAsWritten };

  // By region: where it is compiled. `limits` is empty, or has for each unit where it counts.
  [[nodiscard]] std::vector<Alternatives> conditions(Certainty certainty,
                                                     std::span<const Formula> limits = {});
  // Where one unit may compile one region.
  [[nodiscard]] Formula conditionIn(size_t unit, size_t region);

  // The innermost region of a line. A conditional's own line belongs to the arm that it starts.
  [[nodiscard]] size_t regionAt(size_t file, int line) const;
  [[nodiscard]] std::optional<size_t> findFile(const std::string& path) const;

  // Of the points that meet the rules, one that needs the fewest -D options.
  [[nodiscard]] Point nearestPoint(const Conjunction& rules) const;
  // Likewise, of the valid points that meet any of the conditions; with that condition's index.
  [[nodiscard]] std::optional<std::pair<Point, size_t>> nearestMeeting(
      std::span<const Formula> conditions) const;
  [[nodiscard]] Strings definesAt(const Point& point) const;  // NAME=VALUE.
  // Nothing if the map lacks one of the variant's values.
  [[nodiscard]] std::optional<Point> pointOf(const Variant& variant) const;

  // By the rules, one sample of a number stands for all values that compare alike.
  enum class Shortening { kByRules, kNone };
  // A constraint that rules out all of these; nothing if there is no short one.
  [[nodiscard]] std::optional<std::string> constraintAgainst(
      const Alternatives& unwanted, Shortening shortening = Shortening::kByRules) const;
  [[nodiscard]] std::string describe(const Alternatives& condition) const;

  FormulaSolver solver;
  Vocabulary words{solver};
  std::shared_ptr<void> space;  // What the vocabulary refers to.

  std::vector<FreeSwitch> switches;  // In the manifest's order.
  std::vector<uint32_t> costs;       // By variable.
  std::vector<MappedFile> files;
  std::vector<Region> regions;
  std::deque<Visit> visits;
  std::vector<MappedUnit> units;
  std::vector<Blocker> blockers;

  // Each of these adds to the one before.
  Conjunction declared;   // The manifest's own rules.
  Conjunction errorFree;  // No #error is reached.
  Conjunction permitted;  // The pins hold, and nothing that this machine lacks is needed.
  Conjunction valid;      // Every switch has a value that kflags has chosen to try.
};

// Throws TooHard, or an Error if no variant is valid. Only one map can exist at a time.
std::unique_ptr<BranchMap> mapBranches(const Project& project, const MapRequest& request);

}  // namespace kflags
