#include "units/source_list.h"

#include "kflags/project/file_patterns.h"
#include "kflags/project/source_files.h"

namespace kflags {
namespace {

// For each target: the sets of values that it may be built with.
std::vector<Cases<size_t>> instancesOf(SwitchSlots& slots, Comparisons& comparisons) {
  const Manifest& manifest = slots.manifest;
  std::vector<Cases<size_t>> instances(manifest.targets.size());
  const auto add = [&](const auto& self, size_t index, size_t outer, Formula when) -> void {
    const Target& target = manifest.targets[index];
    if (when.isFalse()) return;
    const size_t valueSet = slots.valuesUnder(outer, target);
    if (slots.valueSetCount() > kMostTargets) throw TooHard();
    when = when.without(instances[index].conditionOf(valueSet));
    instances[index].add(valueSet, when);
    for (const size_t dep : target.deps)
      self(self, dep, valueSet, when & comparisons.truthOf(manifest.targets[dep].when, valueSet));
  };
  std::for_each(manifest.targetOrder.rbegin(), manifest.targetOrder.rend(), [&](size_t index) {
    add(add, index, 0,
        comparisons.truthOf(manifest.targets[index].when, 0).without(instances[index].extent()));
  });
  return instances;
}

// Unlike other cases, these need not exclude each other.
Cases<std::string> sourcesOfTarget(const Target& target, size_t valueSet, Comparisons& comparisons,
                                   Globber& globber) {
  Cases<std::string> included;
  std::unordered_map<std::string, Formula> excluded;
  const auto take = [&](const auto& owner, const Formula& when) {
    for (const Word& pattern : owner.sources) {
      for (std::string& file : globber.expand(pattern.text)) included.add(std::move(file), when);
    }
    for (const Word& pattern : owner.exclude) {
      for (const std::string& file : globber.expand(pattern.text)) excluded[file] |= when;
    }
  };
  take(target, always());
  for (const Rule& rule : target.rules) take(rule, comparisons.truthOf(rule.when, valueSet));
  Cases<std::string> sources;
  for (const auto& [file, when] : included) sources.add(file, when.without(excluded[file]));
  return sources;
}

std::vector<const Rule*> optionRulesFor(const Manifest& manifest, const Target* target,
                                        const PatternTest& matches) {
  std::vector<const Rule*> rules;
  const auto collect = [&](const std::vector<Rule>& candidates) {
    for (const Rule& rule : candidates) {
      if (!rule.options.empty() && acceptsFiles(rule, matches)) rules.push_back(&rule);
    }
  };
  collect(manifest.rules);
  if (target != nullptr) collect(target->rules);
  return rules;
}

}  // namespace

SourceList::SourceList(const Project& project, SwitchSlots& slots, Comparisons& comparisons) {
  const Manifest& manifest = slots.manifest;
  FilePatterns patterns(project);
  const auto add = [&](const Target* target, const std::string& file, size_t valueSet,
                       const Formula& when) {
    const Location where = target != nullptr ? target->where : Location();
    if (!when.isFalse())
      sources.push_back({target,
                         {file, where},
                         valueSet,
                         when,
                         optionRulesFor(manifest, target, patterns.matching({file}))});
  };
  for (const std::string& path : manifest.targets.empty() ? sourcesBelow(project) : Strings()) {
    if (languageOf({}, path) || path.ends_with(".cl"))
      add(nullptr, relativePath(path, project.folder), 0, always());
  }

  const std::vector<Cases<size_t>> instances = instancesOf(slots, comparisons);
  uses.resize(slots.valueSetCount());
  uses[0] = always();
  Globber& globber = patterns.globber();
  for (size_t i = 0; i < instances.size(); ++i) {
    const Target& target = manifest.targets[i];
    for (const auto& instance : instances[i]) {
      uses[instance.value] |= instance.when;
      for (const auto& source : sourcesOfTarget(target, instance.value, comparisons, globber))
        add(&target, source.value, instance.value, instance.when & source.when);
    }
  }
}

}  // namespace kflags
