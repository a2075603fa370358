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

  // Hides the shape's own, which searches `values` one by one.
  [[nodiscard]] bool lists(const Value& value) const {
    return values.empty() || valueSet.contains(value);
  }
  std::set<Value> valueSet;

  // Its own value comes from the first of these that gives one.
  std::string environmentVariable;
  ExpressionPtr expression;
  std::optional<Value> defaultValue;
  Location defaultWhere;

  ExpressionPtr when;

  bool isVolatile = false;
  bool external = false;
  bool isPrivate = false;  // The users of an installed library do not get it.

  // Whether objects with different values of it may be linked.
  [[nodiscard]] bool mayDiffer() const { return isVolatile || sourceMayChange || !isGuarded; }

  // Every macro that this switch defines for one value or another.
  [[nodiscard]] Strings macros() const;

  // The switches that its `when` and its expression name.
  [[nodiscard]] std::vector<size_t> reads() const;

  // Throws an Error at `at` if it is derived.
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
  ExpressionPtr expression = {};  // Gives the one item.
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
  size_t index;  // Of the switch.
  Value value;
  Location where;
};

// When a switch gets its value.
enum class Binding { kCompile, kRunTime };
inline constexpr std::array<std::string_view, 2> kBindingNames = {"compile", "runtime"};

struct Bind {
  size_t index;  // Of the switch.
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

// It starts as Binary does.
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
  [[nodiscard]] Product product() const;  // Of each of its sources.
};

// Silences the findings that match all that it states.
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

// Those of `kflags check`.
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
  std::vector<Word> replacedHeaders;  // Patterns. Their lines may repeat the values of switches.
  std::vector<Switch> switches;
  std::vector<Bind> binds;  // Those that the switches state themselves.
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
  std::vector<size_t> evaluationOrder;  // Each switch after those that it reads.
  std::vector<size_t> targetOrder;      // Each after its deps, but in a cycle of static ones.

  // These throw an Error at `where`, with a suggestion, if there is no such name.
  [[nodiscard]] size_t findSwitch(const std::string& wanted, Location where = {}) const;
  [[nodiscard]] size_t findConfig(const std::string& wanted, Location where = {}) const;
  [[nodiscard]] size_t findTarget(const std::string& wanted, Location where = {}) const;

  // The switch of that name; or with `*` or `?` in it, all that match and are not derived.
  [[nodiscard]] std::vector<size_t> findSwitches(const std::string& pattern, Location where) const;

  // Each configuration, and `default` where a plain command means that.
  [[nodiscard]] Strings allConfigs() const;
};

inline constexpr std::string_view kDefaultConfig = "default";

// Finds and reads the files that a manifest includes.
class Includer {
 public:
  virtual ~Includer() = default;
  // The files that `pattern` means in the document where it stands. Throws if one is missing.
  virtual Strings find(const Word& pattern) = 0;
  // The same for every spelling of one file.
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

// The error for a switch's openclKeyword, if it has one.
std::optional<Diagnostic> openclKeywordClash(const Switch& spec);

}  // namespace kflags
