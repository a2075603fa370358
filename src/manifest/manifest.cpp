// Look-ups and rules on a manifest, whatever text it came from.
#include "kflags/manifest/manifest.h"

#include <span>

#include "kflags/support/glob.h"

namespace kflags {
namespace {

template <typename T>
Strings namesOf(const std::vector<T>& things) {
  Strings names;
  names.reserve(things.size());
  for (const T& thing : things) names.push_back(thing.name);
  return names;
}

}  // namespace

Strings Switch::macros() const {
  Strings names;
  if (!macro.empty()) names.push_back(macro);
  if (style == EnumStyle::kToken) return names;
  for (const std::string& choice : choiceMacros) {
    if (!choice.empty()) names.push_back(choice);
  }
  return names;
}

std::vector<size_t> Switch::reads() const {
  std::vector<size_t> all = expression ? expression->reads : std::vector<size_t>();
  if (!when) return all;
  extend(all, when->reads);
  sortUnique(all);
  return all;
}

void Switch::checkSettable(Location at) const {
  if (!derived) return;
  throw Error(
      Diagnostic(at, name + " is derived, so it cannot be set",
                 R"(set what it reads, or write "default": {"expr": ...} in place of "expr")")
          .note(defaultWhere, "it is computed here"));
}

void Switch::checkAllowed(const Value& value, Location at) const {
  const auto refuse = [&](const std::string& cause, std::string help = {}) {
    return Error(Diagnostic(at, strf("{} cannot be {}: {}", name, shownValue(type, value), cause),
                            std::move(help)));
  };
  if (const std::string cause = whyOutOfRange(value); !cause.empty()) throw refuse(cause);
  if (lists(value)) return;
  Strings allowed;
  for (const Value& one : std::span(values).first(std::min(values.size(), kMostEnumValues)))
    allowed.push_back(shownValue(type, one));
  throw refuse("its values are " + join(allowed, ", "),
               isText(type) ? didYouMean(shownValue(type, value), allowed) : "");
}

Product Target::product() const {
  switch (kind) {
    case TargetKind::kPtx: return Product::kPtx;
    case TargetKind::kCubin: return Product::kCubin;
    case TargetKind::kFatbin: return Product::kFatbin;
    case TargetKind::kOptixIr: return Product::kOptixIr;
    default: return Product::kObject;
  }
}

size_t Manifest::findSwitch(const std::string& wanted, Location where) const {
  if (const auto found = switchIndex.find(wanted); found != switchIndex.end()) return found->second;
  std::string help;
  for (const Switch& spec : switches) {
    if (contains(spec.choices, wanted)) {
      help = strf("it is a value of {}; in an expression, write '{}' in quotes", spec.name, wanted);
    } else if (spec.macro == wanted) {
      help = strf("it is the macro of the switch '{}'", spec.name);
    }
  }
  throw Error(where, strf("unknown switch '{}'", wanted),
              help.empty() ? didYouMeanOrList(wanted, namesOf(switches)) : help);
}

std::vector<size_t> Manifest::findSwitches(const std::string& pattern, Location where) const {
  if (!hasWildcard(pattern)) return {findSwitch(pattern, where)};
  std::vector<size_t> found;
  for (size_t i = 0; i < switches.size(); ++i) {
    if (!switches[i].derived && globMatches(pattern, switches[i].name)) found.push_back(i);
  }
  if (found.empty()) throw Error(where, strf("no switch matches '{}'", pattern));
  return found;
}

size_t Manifest::findConfig(const std::string& wanted, Location where) const {
  const auto found = configIndex.find(lowered(wanted));
  if (found != configIndex.end()) return found->second;
  Strings names = namesOf(configs);
  names.emplace_back(kDefaultConfig);
  throw Error(where, strf("unknown configuration '{}'", wanted), didYouMeanOrList(wanted, names));
}

size_t Manifest::findTarget(const std::string& wanted, Location where) const {
  if (const auto found = targetIndex.find(wanted); found != targetIndex.end()) return found->second;
  throw Error(where, strf("unknown target '{}'", wanted),
              didYouMeanOrList(wanted, namesOf(targets)));
}

Strings Manifest::allConfigs() const {
  // With a switch that each configuration must set, the bare defaults are not meant to resolve.
  const auto mustBeSet = [](const Switch& spec) {
    return !spec.defaultValue && !spec.expression && !spec.when;
  };
  const bool incomplete =
      !configs.empty() && std::any_of(switches.begin(), switches.end(), mustBeSet);
  Strings names = namesOf(configs);
  if (defaultConfig.empty() && !incomplete) names.emplace(names.begin(), kDefaultConfig);
  return names;
}

void forEachOptionEdit(const Manifest& manifest,
                       const std::function<void(const OptionEdit&)>& visit) {
  const auto visitAll = [&](const OptionEdits& edits) {
    std::for_each(edits.begin(), edits.end(), visit);
  };
  visitAll(manifest.options);
  for (const Rule& rule : manifest.rules) visitAll(rule.options);
  for (const Config& config : manifest.configs) visitAll(config.options);
  for (const Target& target : manifest.targets) {
    visitAll(target.options);
    for (const Rule& rule : target.rules) visitAll(rule.options);
  }
}

void forEachExpression(
    const Manifest& manifest,
    const std::function<void(const Expression&, const std::string& user)>& visit) {
  const auto consider = [&](const ExpressionPtr& expression, const std::string& user) {
    if (expression) visit(*expression, user);
  };
  for (const Switch& spec : manifest.switches) {
    consider(spec.expression, spec.name);
    consider(spec.when, spec.name + " (when)");
  }
  for (const Constraint& constraint : manifest.constraints) {
    consider(constraint.require, "constraint");
    consider(constraint.when, "constraint (when)");
  }
  forEachOptionEdit(manifest, [&](const OptionEdit& edit) {
    consider(edit.expression, strf("option {}", specOf(edit.option).key));
  });
  for (const Rule& rule : manifest.rules) consider(rule.when, "rule");
  for (const Target& target : manifest.targets) {
    consider(target.when, "target " + target.name);
    for (const Rule& rule : target.rules) consider(rule.when, "rule");
  }
}

std::optional<Diagnostic> openclKeywordClash(const Switch& spec) {
  if (spec.openclKeyword.empty()) return std::nullopt;
  return Diagnostic(
      spec.where,
      strf("'{}' is a keyword of OpenCL, so it cannot be a macro there", spec.openclKeyword),
      R"(rename it with "macro", or keep it from OpenCL with "jit": ["nvrtc"])");
}

bool Ignore::silences(std::string_view findingCode, std::string_view subject,
                      std::string_view file) const {
  const auto matches = [&](const Word& pattern) { return globMatches(pattern.text, file); };
  return code == findingCode && (subjectName.empty() || subjectName == subject) &&
         (files.empty() || std::ranges::any_of(files, matches));
}

}  // namespace kflags
