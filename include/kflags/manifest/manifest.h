// A manifest that has been read and found consistent. It holds no resolved value.
#pragma once

#include <set>
#include <unordered_map>

#include "kflags/expr/expression.h"
#include "kflags/manifest/limits.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

using ExpressionPtr = std::unique_ptr<Expression>;

// A set of compilers. The host compiler and nvcc always go together.
struct Audience {
  bool host = true;
  bool nvrtc = true;
  bool opencl = true;

  [[nodiscard]] bool includes(Backend backend) const {
    return backend == Backend::kNvrtc ? nvrtc : backend == Backend::kOpencl ? opencl : host;
  }
  bool operator==(const Audience&) const = default;
};

enum class EnumStyle { kIndex, kToken, kFlags };

struct Switch {
  std::string name;
  Location where;
  Type type = Type::kFlag;
  std::string doc;

  // Its own value comes from the first of these that gives one.
  std::string environmentVariable;
  ExpressionPtr expression;
  std::optional<Value> defaultValue;
  Location defaultWhere;
  bool derived = false;

  ExpressionPtr when;
  std::optional<Value> min;
  std::optional<Value> max;
  std::vector<Value> values;
  std::set<Value> valueSet;  // The same, to look up.

  // For an enum, each has one element for each value.
  Strings choices;
  Strings choiceMacros;  // An empty one stands for no macro.
  EnumStyle style = EnumStyle::kIndex;

  // Each of these names is empty where there is no such thing.
  std::string macro;
  std::string macroParameters;  // "(p,i)"
  std::string constant;
  std::string enumClass;

  std::string openclKeyword;  // A macro that OpenCL would get, and cannot take.

  Audience audience;
  bool namesOpencl = false;  // A `jit` says so, rather than the default.
  bool jitOnly = false;
  bool sourceMayChange = false;
  bool isVolatile = false;
  bool early = false;
  bool external = false;
  bool isPrivate = false;  // The users of an installed library do not get it.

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

struct Config {
  std::string name;
  Location where;
  std::string doc;
  std::vector<Word> extends;
  std::vector<size_t> parents;
  std::vector<Assignment> set;
  OptionEdits options;
};

// It starts as Binary does.
enum class TargetKind { kExecutable, kStatic, kShared, kPtx, kCubin, kFatbin, kOptixIr };
inline constexpr std::array<std::string_view, 7> kTargetKindNames = {
    "executable", "static", "shared", "ptx", "cubin", "fatbin", "optix-ir"};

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
  OptionEdits options;
  std::vector<Rule> rules;

  [[nodiscard]] Product product() const;  // Of each of its sources.
};

// Silences the findings of `kflags check` that match all that it states.
struct Ignore {
  std::string code;
  std::string switchName;
  std::vector<Word> files;
};

inline constexpr std::array<std::string_view, 6> kFindingCodes = {
    "bad-config",     "unused-switch",         "near-miss",
    "always-defined", "source-changes-switch", "unreadable-source"};

struct Manifest {
  std::unique_ptr<Document> document;
  std::string name = "kflags";
  std::string cxxNamespace = "kflags";
  bool guard = true;
  std::vector<Ignore> ignores;
  std::vector<Switch> switches;
  std::vector<Constraint> constraints;
  OptionEdits options;
  std::vector<Rule> rules;
  std::vector<Config> configs;
  std::string defaultConfig;
  std::vector<Target> targets;
  std::vector<Diagnostic> warnings;

  std::unordered_map<std::string, size_t> switchIndex;
  std::unordered_map<std::string, size_t> macroIndex;   // To the switch that owns the macro.
  std::unordered_map<std::string, size_t> configIndex;  // By the name in lower case.
  std::unordered_map<std::string, size_t> targetIndex;
  std::vector<size_t> evaluationOrder;  // Each switch after those that it reads.
  std::vector<size_t> targetOrder;      // Each target after its deps.

  // These throw an Error at `where`, with a suggestion, if there is no such name.
  [[nodiscard]] size_t findSwitch(const std::string& wanted, Location where = {}) const;
  [[nodiscard]] size_t findConfig(const std::string& wanted, Location where = {}) const;
  [[nodiscard]] size_t findTarget(const std::string& wanted, Location where = {}) const;

  // Each configuration, and `default` where a plain command means that.
  [[nodiscard]] Strings allConfigs() const;

  [[nodiscard]] std::string identifier() const;  // `name`, fit to be part of a C name.
};

inline constexpr std::string_view kDefaultConfig = "default";

// Throws one Error with everything that is wrong. `path` is for messages; nothing is opened.
Manifest readManifest(std::string path, std::string text);

void forEachOptionEdit(const Manifest& manifest,
                       const std::function<void(const OptionEdit&)>& visit);

// `user` says what the expression decides: a switch's name, "constraint", "target app".
void forEachExpression(
    const Manifest& manifest,
    const std::function<void(const Expression&, const std::string& user)>& visit);

// The error for a switch's openclKeyword, if it has one.
std::optional<Diagnostic> openclKeywordClash(const Switch& spec);

}  // namespace kflags
