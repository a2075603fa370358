// Layers the configurations, then gives each switch its value, and tests the constraints.
#include "kflags/support/hash.h"
#include "overrides.h"

namespace kflags {
namespace {

using Kind = Origin::Kind;

Diagnostic& noteOperands(Diagnostic& error, const Variant& variant, const Expression& expression) {
  for (const size_t index : expression.reads) {
    const Setting& operand = variant.settings[index];
    error.note(operand.origin.where, strf("{} is {} ({})", operand.spec->name, operand.shown(),
                                          operand.origin.describe()));
  }
  return error;
}

// Adds the configuration after its ancestors. Has its own stack, as chains can be long.
void addLayers(Variant& variant, size_t root, std::vector<bool>& added) {
  std::vector<std::pair<size_t, size_t>> stack = {{root, 0}};
  while (!stack.empty()) {
    const size_t index = stack.back().first;
    const Config& config = variant.manifest->configs[index];
    const size_t next = stack.back().second++;
    if (!added[index] && next < config.parents.size()) {
      stack.emplace_back(config.parents[next], 0);
      continue;
    }
    if (!added[index]) variant.layers.push_back(&config);
    added[index] = true;
    stack.pop_back();
  }
}

void chooseLayers(Variant& variant, Strings lists) {
  const Manifest& manifest = *variant.manifest;
  if (lists.empty() && !manifest.defaultConfig.empty()) lists = {manifest.defaultConfig};
  std::vector<bool> added(manifest.configs.size());
  Strings names;
  for (const std::string& list : lists) {
    // A plus sign separates too, so that the name of a variant's folder selects it.
    const std::string commas = replaceAll(list, "+", ",");
    for (const std::string_view name : split(commas, ',')) {
      if (lowered(trim(name)) == kDefaultConfig) continue;
      const size_t index = manifest.findConfig(std::string(trim(name)));
      addOnce(names, manifest.configs[index].name);
      addLayers(variant, index, added);
    }
  }
  variant.name = names.empty() ? kDefaultConfig : join(names, "+");
}

class Resolver {
 public:
  Resolver(Variant& variant, const Environment& environment, Problems& problems)
      : variant_(variant),
        manifest_(*variant.manifest),
        environment_(environment),
        problems_(problems),
        assigned_(manifest_.switches.size()),
        failed_(manifest_.switches.size()) {}

  void run() {
    variant_.settings.resize(manifest_.switches.size());
    for (const Config* config : variant_.layers) {
      for (const Assignment& set : config->set) assign(set, Kind::kConfig, config->name);
    }
    for (const Assignment& set : variant_.overrides) assign(set, Kind::kCommandLine, {});
    for (const size_t index : manifest_.evaluationOrder) {
      const Switch& spec = manifest_.switches[index];
      variant_.settings[index].spec = &spec;
      failed_[index] = readsFailed(spec.when) || readsFailed(spec.expression) ||
                       !problems_.attempt([&] { settle(index); });
    }
    for (const Constraint& constraint : manifest_.constraints) {
      if (readsFailed(constraint.when) || readsFailed(constraint.require)) continue;
      problems_.attempt([&] { test(constraint); });
    }
  }

 private:
  void assign(const Assignment& set, Kind kind, std::string_view config) {
    variant_.settings[set.index].value = set.value;
    variant_.settings[set.index].origin = {kind, set.where, config};
    assigned_[set.index] = true;
  }

  // An error about a switch that was computed from a bad one would only be noise.
  [[nodiscard]] bool readsFailed(const ExpressionPtr& expression) const {
    return expression && std::any_of(expression->reads.begin(), expression->reads.end(),
                                     [&](size_t index) { return failed_[index]; });
  }

  void settle(size_t index) {
    Setting& setting = variant_.settings[index];
    const Switch& spec = *setting.spec;
    if (!variant_.holds(spec.when)) {
      if (setting.origin.kind == Kind::kCommandLine) {
        Diagnostic error(setting.origin.where,
                         strf("{} is inactive, so it cannot be set", spec.name),
                         strf("it is active when {}", spec.when->text));
        throw Error(noteOperands(error, variant_, *spec.when));
      }
      setting = {&spec, false, false, {Kind::kInactive, spec.when->where, {}, spec.when.get()}};
    } else if (!assigned_[index] && !takeFromEnvironment(setting)) {
      takeDefault(setting);
    }
  }

  bool takeFromEnvironment(Setting& setting) const {
    const Switch& spec = *setting.spec;
    if (spec.environmentVariable.empty()) return false;
    const std::optional<std::string> text = environment_(spec.environmentVariable);
    // CI systems give an empty variable for one that was never set.
    if (!text || (text->empty() && spec.type != Type::kString && spec.type != Type::kToken)) {
      return false;
    }
    setting.origin = {Kind::kEnvironment, spec.defaultWhere, spec.environmentVariable};
    try {
      setting.value = parseValue(spec.type, *text, spec.defaultWhere, spec.name);
      spec.checkAllowed(setting.value, spec.defaultWhere);
    } catch (const Error& failure) {
      Diagnostic error = failure.diagnostics()[0];
      throw Error(error.note(
          {}, "the value is that of the environment variable " + spec.environmentVariable));
    }
    return true;
  }

  void takeDefault(Setting& setting) const {
    const Switch& spec = *setting.spec;
    setting.origin = {spec.derived ? Kind::kDerived : Kind::kDefault,
                      spec.defaultWhere,
                      {},
                      spec.expression.get()};
    if (spec.expression) {
      const Location where = spec.expression->where;
      Value value = variant_.evaluate(*spec.expression);
      try {
        setting.value = convertValue(spec.type, std::move(value), where, spec.name);
        spec.checkAllowed(setting.value, where);
      } catch (const Error& failure) {
        Diagnostic error = failure.diagnostics()[0];
        throw Error(noteOperands(error, variant_, *spec.expression));
      }
    } else if (spec.defaultValue) {
      setting.value = *spec.defaultValue;
    } else {
      const std::string variable =
          spec.environmentVariable.empty()
              ? ""
              : ", with the environment variable " + spec.environmentVariable;
      throw Error(spec.where,
                  strf("{} has no value in the configuration {}", spec.name, variant_.name),
                  strf("give it a default, or set it in a configuration{} or with -D {}=VALUE",
                       variable, spec.name));
    }
  }

  void test(const Constraint& constraint) const {
    if (!variant_.holds(constraint.when) || variant_.holds(constraint.require)) return;
    const Expression& require = *constraint.require;
    Diagnostic error(require.where,
                     strf("a constraint does not hold: {}",
                          constraint.message.empty() ? require.text : constraint.message));
    if (constraint.when) noteOperands(error, variant_, *constraint.when);
    throw Error(noteOperands(error, variant_, require));
  }

  Variant& variant_;
  const Manifest& manifest_;
  const Environment& environment_;
  Problems& problems_;
  std::vector<bool> assigned_;
  std::vector<bool> failed_;
};

}  // namespace

std::string_view Origin::kindName() const {
  constexpr std::array kNames = {"default", "environment",  "derived",
                                 "config",  "command-line", "inactive"};
  return kNames[static_cast<size_t>(kind)];
}

std::string Origin::describe() const {
  switch (kind) {
    case Kind::kEnvironment: return strf("from ${}", detail);
    case Kind::kDerived: return "derived: " + expression->text;
    case Kind::kConfig: return strf("set by {}", detail);
    case Kind::kCommandLine: return "set on the command line";
    case Kind::kInactive: return "needs " + expression->text;
    case Kind::kDefault: break;
  }
  return expression != nullptr ? "default: " + expression->text : "default";
}

std::string Setting::shown() const { return active ? shownValue(spec->type, value) : "inactive"; }

Value Variant::evaluate(const Expression& expression) const {
  const auto read = [&](size_t index, Location where) {
    const Setting& setting = settings[index];
    if (setting.hasValue()) return setting.value;
    const std::string& operand = setting.spec->name;
    throw Error(where, strf("{} is inactive, so it has no value", operand),
                strf("it is active when {}; guard this with active({})", setting.spec->when->text,
                     operand));
  };
  try {
    return kflags::evaluate(expression,
                            {read, [&](size_t index) { return settings[index].active; }});
  } catch (const Error& failure) {
    Diagnostic error = failure.diagnostics()[0];
    throw Error(noteOperands(error, *this, expression));
  }
}

bool Variant::holds(const ExpressionPtr& condition) const {
  return !condition || std::get<bool>(evaluate(*condition));
}

std::vector<Setting> Variant::assignmentsTo(size_t index) const {
  std::vector<Setting> found;
  const auto collect = [&](const std::vector<Assignment>& list, Kind kind,
                           std::string_view config) {
    for (const Assignment& set : list) {
      if (set.index != index) continue;
      found.push_back({settings[index].spec, true, set.value, {kind, set.where, config}});
    }
  };
  for (const Config* config : layers) collect(config->set, Kind::kConfig, config->name);
  collect(overrides, Kind::kCommandLine, {});
  return found;
}

Variant resolve(std::shared_ptr<const Manifest> manifest, const Selection& selection,
                const Environment& environment) {
  Variant variant;
  variant.manifest = std::move(manifest);
  chooseLayers(variant, selection.configs);
  Problems problems;
  const std::string overrides = readOverrides(selection, variant, problems);
  variant.warnings = problems.finish();
  Resolver(variant, environment, problems).run();
  problems.finish();
  if (!overrides.empty()) append(variant.name, '-', hashOf(overrides).hex(8));
  return variant;
}

}  // namespace kflags
