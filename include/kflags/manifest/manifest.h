// A manifest that has been read and found consistent. It holds no resolved value.
#pragma once

#include <set>
#include <unordered_map>

#include "kflags/expr/expression.h"
#include "kflags/manifest/limits.h"
#include "kflags/portable/manifest_names.h"
#include "kflags/portable/shape.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

using ExpressionPtr = std::unique_ptr<Expression>;

inline bool reaches(Audience audience, Backend backend) {
  if (standsForNvrtc(backend)) return audience.nvrtc;
  return backend == Backend::kOpencl ? audience.opencl : audience.host;
}

struct Switch : SwitchShape {
  Location where;

  // Hides SwitchShape::lists, whose linear search is slow for a long list of values.
  [[nodiscard]] bool lists(const Value& value) const {
    return values.empty() || valueSet.contains(value);
  }
  std::set<Value> valueSet;

  // A switch that nothing sets takes its value from the first of these three that gives one.
  std::string environmentVariable;
  ExpressionPtr expression;
  std::optional<Value> defaultValue;
  Location defaultWhere;

  ExpressionPtr when;

  bool isVolatile = false;
  bool external = false;
  bool isPrivate = false;  // The users of an installed library do not get the switch.

  // Whether objects built with different values of this switch may be linked together.
  [[nodiscard]] bool mayDiffer() const { return isVolatile || sourceMayChange || !isGuarded; }

  // Every macro that this switch defines for one value or another.
  [[nodiscard]] Strings macros() const;

  // Indices of the switches that `when` and `expression` name.
  [[nodiscard]] std::vector<size_t> reads() const;

  // Throws an Error at `at` if the switch is derived.
  void checkSettable(Location at) const;

  // Throws an Error at `at` unless `min`, `max` and `values` allow the value.
  void checkAllowed(const Value& value, Location at) const;
};

struct Constraint {
  ExpressionPtr require;
  ExpressionPtr when;
  std::string message;
};

struct OptionEdit {
  enum class Action { kSet, kReset, kRemove };  // Setting a list appends to it.

  Option option;
  Action action = Action::kSet;
  std::vector<OptionItem> items = {};
  ExpressionPtr expression = {};  // If not null, computes the option's only item.
};
using OptionEdits = std::vector<OptionEdit>;

// A name or a file pattern, with the place where it is written.
using Word = OptionItem;

struct Rule {
  ExpressionPtr when;
  std::vector<Word> files;
  std::vector<Word> sources;
  std::vector<Word> exclude;
  OptionEdits options;
};

struct Assignment {
  size_t index;  // Into Manifest::switches.
  Value value;
  Location where;
};

// When a switch gets its value.
enum class Binding { kCompile, kRunTime };
inline constexpr std::array<std::string_view, 2> kBindingNames = {"compile", "runtime"};

struct Bind {
  size_t index;  // Into Manifest::switches.
  Binding binding;
  Location where;
};

struct Config {
  std::string name;
  Location where;
  std::string doc;
  std::vector<Word> extends;
  std::vector<size_t> parents;
  std::vector<Assignment> set;
  std::vector<Bind> binds;
  OptionEdits options;
  std::vector<Word> replacedHeaders;  // In addition to the manifest's.
};

// The first three enumerators have the same values as those of Binary.
enum class TargetKind { kExecutable, kStatic, kShared, kPtx, kCubin, kFatbin, kOptixIr, kOpencl };
inline constexpr std::array<std::string_view, 8> kTargetKindNames = {
    "executable", "static", "shared", "ptx", "cubin", "fatbin", "optix-ir", "opencl"};

struct Target {
  std::string name;
  Location where;
  TargetKind kind = TargetKind::kExecutable;
  bool usesNvrtc = false;
  ExpressionPtr when;
  std::vector<Word> sources;
  std::vector<Word> exclude;
  std::vector<Word> depNames;
  std::vector<size_t> deps;
  std::vector<Word> wholeArchiveNames;
  std::vector<size_t> wholeArchives;  // Each is among `deps` too.
  bool resolvesDeviceSymbols = false;
  std::vector<Assignment> set;
  OptionEdits options;
  std::vector<Rule> rules;

  [[nodiscard]] bool isLinked() const { return kind <= TargetKind::kShared; }
  [[nodiscard]] bool isLibrary() const { return isLinked() && kind != TargetKind::kExecutable; }
  [[nodiscard]] Product product() const;  // What each source is compiled to.
};

// An entry of "ignore". It silences a finding whose code, subject and file all match.
struct Ignore {
  // `subject` is the finding's switch, type or constant, and `file` is a path from the manifest.
  [[nodiscard]] bool silences(std::string_view findingCode, std::string_view subject,
                              std::string_view file) const;

  std::string code;
  std::string subjectName;  // Empty for any.
  std::vector<Word> files;
};

inline constexpr std::string_view kLayoutDiffers = "layout-differs";
inline constexpr std::string_view kConstantDiffers = "constant-differs";

// The codes of the findings of `kflags check`.
inline constexpr std::array<std::string_view, 10> kFindingCodes = {
    "bad-config",      "unused-switch",         "near-miss",
    "always-defined",  "source-changes-switch", "unreadable-source",
    "undefined-value", "frozen-switch",         "dead-branch",
    "reached-error"};

// How much the stamp of a built file shows.
enum class StampDetail { kRedacted, kFull };
inline constexpr std::array<std::string_view, 2> kStampDetailNames = {"redacted", "full"};

struct Manifest : ManifestNames {
  std::unique_ptr<Document> document;
  std::vector<std::unique_ptr<Document>> included;
  std::vector<Ignore> ignores;
  std::vector<Word> replacedHeaders;  // Patterns of headers that may repeat switches' values.
  std::vector<Switch> switches;
  std::vector<Bind> binds;  // From the "bind" keys of the switches themselves.
  std::vector<Constraint> constraints;
  OptionEdits options;
  std::vector<Rule> rules;
  std::vector<Config> configs;
  std::string defaultConfig;
  std::vector<Target> targets;
  StampDetail stamp = StampDetail::kRedacted;
  std::vector<Diagnostic> warnings;

  std::unordered_map<std::string, size_t> switchIndex;
  std::unordered_map<std::string, size_t> macroIndex;   // To the switch that owns the macro.
  std::unordered_map<std::string, size_t> configIndex;  // By the name in lower case.
  std::unordered_map<std::string, size_t> targetIndex;
  std::vector<size_t> evaluationOrder;  // Each switch comes after its operands.
  std::vector<size_t> targetOrder;      // Deps come first, except in a cycle of static libraries.

  // These throw an Error at `where`, with a suggestion, if there is no such name.
  [[nodiscard]] size_t findSwitch(const std::string& wanted, Location where = {}) const;
  [[nodiscard]] size_t findConfig(const std::string& wanted, Location where = {}) const;
  [[nodiscard]] size_t findTarget(const std::string& wanted, Location where = {}) const;

  // A plain name gives one switch. A pattern with `*` or `?` gives every matching switch that is
  // not derived. Throws if nothing matches.
  [[nodiscard]] std::vector<size_t> findSwitches(const std::string& pattern, Location where) const;

  // The names of all configurations. `default` comes first, unless the manifest has a
  // "default_config" or a switch that every configuration must set.
  [[nodiscard]] Strings allConfigs() const;
};

inline constexpr std::string_view kDefaultConfig = "default";

// Finds and reads the files that a manifest includes.
class Includer {
 public:
  virtual ~Includer() = default;
  // The files that `pattern` means in the document where it stands. Throws if one is missing.
  virtual Strings find(const Word& pattern) = 0;
  // A key that is equal for all paths to the same file.
  [[nodiscard]] virtual std::string identity(const std::string& path) const = 0;
  virtual std::unique_ptr<Document> read(const std::string& path) = 0;
};

// Throws one Error with everything that is wrong. `path` is for messages; nothing is opened. With
// no includer, `include` is an error.
Manifest readManifest(std::string path, std::string text, Includer* includer = nullptr);

void forEachOptionEdit(const Manifest& manifest,
                       const std::function<void(const OptionEdit&)>& visit);

// `user` says what the expression decides: a switch's name, "constraint", "target app".
void forEachExpression(
    const Manifest& manifest,
    const std::function<void(const Expression&, const std::string& user)>& visit);

// An error if one of the switch's macros is a keyword of OpenCL.
std::optional<Diagnostic> openclKeywordClash(const Switch& spec);

}  // namespace kflags
