// A manifest with one value for every switch. Nothing here does I/O.
#pragma once

#include "kflags/manifest/manifest.h"

namespace kflags {

// What the user asked for, in the words of the command line.
struct Selection {
  Strings configs = {};  // Each may be a comma list.
  Strings defines = {};  // NAME=VALUE, or NAME.
  Strings options = {};  // KEY=VALUE.
  Strings binds = {};    // NAME=runtime, or NAME=compile.
};

struct Origin {
  enum class Kind { kDefault, kEnvironment, kDerived, kConfig, kCommandLine, kInactive, kTarget };

  Kind kind = Kind::kDefault;
  Location where;
  std::string_view detail = {};            // The name of the variable, configuration or target.
  const Expression* expression = nullptr;  // What computed the value, or made it inactive.

  [[nodiscard]] std::string_view kindName() const;
  [[nodiscard]] std::string describe() const;  // "set by mhd", "= BLOCK_X * 4"
};

struct Setting {
  const Switch* spec = nullptr;
  bool active = true;
  Value value;  // False, whatever the type, if it is inactive.
  Origin origin;
  // Private, taken from the environment, or computed from such a value. Built files record only a
  // hash of the value.
  bool isSecret = false;

  Binding binding = Binding::kCompile;
  // The remaining members are for a run-time switch.
  Location boundWhere = {};
  bool isConditional = false;  // The switch's `when` reads another run-time switch.
  // The value while the switch is active and the program sets none. Nothing if it is computed.
  std::optional<Value> held = {};

  [[nodiscard]] bool isRunTime() const { return binding == Binding::kRunTime; }
  [[nodiscard]] bool hasValue() const { return active || isBoolean(spec->type); }
  [[nodiscard]] std::string shown() const;
};

// A value from a target's `set`.
struct TargetValue {
  const Target* target;
  const Assignment* assignment;
};

struct Variant {
  std::shared_ptr<const Manifest> manifest;
  std::string name;                   // "mhd+debug", with a hash after it if there are overrides.
  std::vector<const Config*> layers;  // Parents first.
  std::vector<Setting> settings;      // In the order of the manifest's switches.

  // What the variant was resolved from.
  Selection selection;
  Environment environment;

  std::unique_ptr<Document> commandLine;  // The overrides, one a line, for their locations.
  std::vector<Assignment> overrides;
  std::vector<TargetValue> targetValues;  // These win over every other value.
  std::vector<Bind> bindOverrides;
  OptionEdits optionOverrides;
  std::vector<Diagnostic> warnings;
  // The bytes of long strings that expressions have copied, which a limit applies to.
  mutable uint64_t longTextRead = 0;

  [[nodiscard]] Value evaluate(const Expression& expression) const;
  [[nodiscard]] bool holds(const ExpressionPtr& condition) const;  // True if there is none.

  // The first run-time switch that the expression reads; null if there is none.
  [[nodiscard]] const Setting* runTimeOperand(const ExpressionPtr& expression) const;

  // Every value that a configuration or the command line gave the switch, first to last.
  [[nodiscard]] std::vector<Setting> assignmentsTo(size_t index) const;
};

// Throws one Error with every value that is missing or not allowed, and every broken constraint.
Variant resolve(std::shared_ptr<const Manifest> manifest, const Selection& selection,
                const Environment& environment, std::vector<TargetValue> targetValues = {});

// The values of --config that select this very variant. There is always one, since a command such
// as `check` takes no configuration to mean all of them.
Strings explicitConfigs(const Manifest& manifest, const Selection& selection);

// Says whether a pattern of a rule's `files` matches the sources in question.
using PatternTest = std::function<bool(const Word& pattern)>;

// The manifest's rules that apply, and then the target's if there is one. With an empty `matches`,
// no rule with `files` applies.
std::vector<const Rule*> rulesFor(const Variant& variant, const Target* target,
                                  const PatternTest& matches);

// Whether the rule has no `files`, or a pattern that `matches` accepts. Ignores its `when`.
bool acceptsFiles(const Rule& rule, const PatternTest& matches);

// All layers of options, in their order.
std::vector<const OptionEdits*> optionLayers(const Variant& variant, const Target* target,
                                             const std::vector<const Rule*>& rules);
Options optionsFor(const Variant& variant, const Target* target,
                   const std::vector<const Rule*>& rules);
Options optionsFor(const Variant& variant);

// `computed` is the value of the edit's expression, if it has one.
void applyEdit(const OptionEdit& edit, const Value& computed, const Environment& environment,
               Options& options);

// By the `language` option, or else by the extension; nothing if neither says.
std::optional<Language> languageOf(const Options& options, std::string_view file);

}  // namespace kflags
