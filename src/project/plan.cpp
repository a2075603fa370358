#include "kflags/project/plan.h"

#include <map>
#include <unordered_set>

#include "kflags/project/file_patterns.h"
#include "kflags/support/hash.h"
#include "kflags/toolchain/gpu_driver.h"
#include "kflags/toolchain/module_unit.h"
#include "link_plan.h"

namespace kflags {
namespace {

// The hash goes into the object's base name, since an archive keeps no folders.
std::string objectPath(const TargetPlan& target, const std::string& source,
                       const Profile& profile) {
  return strf(".build/{}/{}-{}{}", target.name, fileName(source), nameHash(source).hex(8),
              profile.outputExtension());
}

std::string imagePath(const TargetPlan& plan, const std::string& source, size_t sourceCount) {
  const Target& target = *plan.target;
  const std::string_view extension =
      target.kind == TargetKind::kOpencl ? ".cl" : imageExtension(target.product());
  if (sourceCount == 1) return strf("{}{}", plan.name, extension);
  std::string inside = replaceAll(source, "../", "__/");
  inside.erase(inside.size() - extensionOf(inside).size());
  return strf("{}/{}{}", plan.name, inside.substr(rootOf(inside).size()), extension);
}

// See TargetPlan::anchor. A library without a guard needs one too if its objects export names that
// the compiler makes from their paths, since two libraries could otherwise share such an object.
std::string anchorOf(const Manifest& manifest, const TargetPlan& plan) {
  const Options& options = plan.options;
  const bool exportsName = options.isOn(Option::kRdc) || usesDeviceLto(options) ||
                           gpuDriver(gpuBackend(options)).namesEachObject();
  if (plan.target->kind != TargetKind::kStatic || !(manifest.guard || exportsName)) return "";
  return strf("kflags_stamp_of_{}_{}", manifest.identifier(),
              nameHash(exportsName ? plan.name : plan.target->name).hex(8));
}

class Planner {
 public:
  Planner(const Project& project, const Variant& variant)
      : project_(project), manifest_(*variant.manifest), graph_(variant) {}

  Plan plan(const Strings& names) {
    const std::vector<size_t> chosen = chooseInstances(names);
    plan_.valueSets = graph_.valueSets;
    checkFilePatterns(plan_.variantOf(0), manifest_.rules);
    std::vector<size_t> places(graph_.instances.size());
    for (size_t i = 0; i < chosen.size(); ++i) places[chosen[i]] = i;
    for (const size_t index : chosen) {
      TargetPlan& added = addTarget(index);
      for (const size_t dep : graph_.instances[index].deps) added.deps.push_back(places[dep]);
    }
    planLinks(plan_, project_.site(), problems_);
    problems_.finish();
    return std::move(plan_);
  }

 private:
  // Marks these instances, and all that they need through deps that `follows` accepts.
  [[nodiscard]] std::vector<bool> reach(std::vector<size_t> pending,
                                        bool (*follows)(const Target&)) const {
    std::vector<bool> reached(graph_.instances.size());
    while (!pending.empty()) {
      const size_t index = pending.back();
      pending.pop_back();
      if (reached[index]) continue;
      reached[index] = true;
      for (const size_t dep : graph_.instances[index].deps) {
        if (follows(*graph_.instances[dep].target)) pending.push_back(dep);
      }
    }
    return reached;
  }

  std::vector<size_t> chooseInstances(const Strings& names) {
    std::vector<size_t> roots = names.empty() ? graph_.all() : std::vector<size_t>();
    for (const std::string& name : names) roots.push_back(graph_.named(name));
    const std::vector<bool> wanted = reach(roots, [](const Target&) { return true; });
    std::vector<size_t> shared;
    std::map<const Target*, std::vector<size_t>> byTarget;
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (graph_.instances[i].target->kind == TargetKind::kShared) shared.push_back(i);
      if (wanted[i]) byTarget[graph_.instances[i].target].push_back(i);
    }
    inSharedLibrary_ = reach(shared, [](const Target& dep) { return dep.isLibrary(); });
    std::vector<size_t> chosen;
    for (const size_t target : manifest_.targetOrder)
      extend(chosen, byTarget[&manifest_.targets[target]]);
    return chosen;
  }

  void reportNoMatch(const Word& pattern) {
    const std::string_view folder = parentOf(pattern.text);
    Strings neighbours;
    for (const FolderEntry& entry : listFolder(joinPath(project_.folder, folder))) {
      neighbours.push_back(joinPath(folder, entry.name));
    }
    problems_.error(pattern.where, strf("no file matches '{}'", pattern.text),
                    didYouMean(pattern.text, neighbours, "paths are relative to the manifest"));
  }

  Strings expand(const Word& pattern) {
    Strings files = patterns_.globber().expand(pattern.text);
    if (files.empty()) reportNoMatch(pattern);
    return files;
  }

  // A misspelt pattern would silently leave out a rule's options.
  void checkFilePatterns(const Variant& variant, const std::vector<Rule>& rules) {
    for (const Rule& rule : rules) {
      if (!variant.holds(rule.when)) continue;
      for (const Word& pattern : rule.files) {
        if (!patterns_.globber().matchesAny(pattern.text)) reportNoMatch(pattern);
      }
    }
  }

  std::vector<Word> sourcesOf(const Variant& variant, const Target& target) {
    std::vector<Word> included = target.sources;
    std::vector<Word> excluded = target.exclude;
    for (const Rule& rule : target.rules) {
      if (!variant.holds(rule.when)) continue;
      extend(included, rule.sources);
      extend(excluded, rule.exclude);
    }
    std::unordered_set<std::string> seen;
    for (const Word& pattern : excluded) {
      for (std::string& file : expand(pattern)) seen.insert(std::move(file));
    }
    std::vector<Word> sources;
    bool allMatched = true;
    for (const Word& pattern : included) {
      const Strings files = expand(pattern);
      allMatched = allMatched && !files.empty();
      for (const std::string& file : files) {
        if (seen.insert(file).second) sources.push_back({file, pattern.where});
      }
    }
    if (sources.empty() && allMatched && (target.deps.empty() || !target.isLinked())) {
      problems_.error(target.where, strf("the target {} has no sources", target.name));
    }
    return sources;
  }

  // NVRTC gets the macro of such a switch as a literal, which nothing could change later.
  void refuseJitOnlyAtRunTime(const Variant& variant, const Target& target) {
    for (const Setting& setting : variant.settings) {
      const Switch& spec = *setting.spec;
      if (!setting.isRunTime() || !spec.jitOnly || !spec.audience.nvrtc || spec.macros().empty())
        continue;
      problems_.error(target.where,
                      strf("NVRTC compiles the target {} ahead of time, so it cannot take the "
                           "run-time, jit_only switch {}",
                           target.name, spec.name),
                      strf(R"(--bind {}=compile, or give the target a "when")", spec.name));
    }
  }

  size_t profileFor(size_t index, const TargetPlan& plan, const Word& source) {
    const Target& target = *plan.target;
    const Variant& variant = plan_.variantOf(plan.values);
    const std::vector<const Rule*> rules =
        rulesFor(variant, &target, patterns_.matching({source.text}));
    const auto [entry, added] =
        profiles_.try_emplace({index, rules, std::string(extensionOf(source.text))});
    if (!added) return entry->second;
    CompileProfile profile =
        profileOf(project_, target, source, optionsFor(variant, &target, rules));
    const Options& options = profile.options;
    const std::optional<Language> language = languageOf(options, source.text);
    if (!language) {
      problems_.error(
          source.where, strf("cannot tell the language of {}", source.text),
          source.text.ends_with(".cl")
              ? R"(put it in a target of the kind "opencl", and depend on that)"
              : R"(leave it out with "exclude", or set the option "language" in a rule)");
    } else if (target.product() != Product::kObject && language != Language::kCuda) {
      problems_.error(
          source.where,
          strf("{} is not CUDA, so it cannot be in the device target {}", source.text, target.name),
          R"(set the option "language" to "cuda" if it is)");
    }
    if (const Backend backend = gpuBackend(options); !gpuDriver(backend).makes(target.product())) {
      problems_.error(target.where,
                      strf("{} cannot make the {} target {}", backendName(backend),
                           kTargetKindNames[static_cast<size_t>(target.kind)], target.name),
                      R"(use the kind "cubin" or "fatbin", or give the target a "when")");
    }
    if (target.usesNvrtc && reaches(Option::kArch, gpuJitBackend(options)) &&
        options.text(Option::kArch).starts_with("all")) {
      problems_.error(options[Option::kArch][0].where,
                      strf("NVRTC compiles the target {} for one architecture", target.name),
                      "name it by number");
    }
    if (target.usesNvrtc) refuseJitOnlyAtRunTime(variant, target);
    profile.positionIndependent = inSharedLibrary_[index];
    plan_.profiles.push_back({std::move(profile), plan.anchor, plan.values});
    return entry->second = plan_.profiles.size() - 1;
  }

  // Only C++20 has modules, so other builds need not read their sources here.
  size_t withModuleRule(size_t index, const std::string& source) {
    const Profile& common = plan_.profiles[index];
    if (common.language != Language::kCxx || !common.options.text(Option::kStd).starts_with('2') ||
        !isModuleFile(joinPath(project_.folder, source)))
      return index;
    Profile profile = common;
    profile.isForModuleUnit = true;
    plan_.profiles.push_back(std::move(profile));
    return plan_.profiles.size() - 1;
  }

  void claimArtifacts(const TargetPlan& plan) {
    std::unordered_set<std::string> own;
    for (const std::string& artifact : plan.artifacts) {
      const std::string top = pathKey(artifact.substr(0, artifact.find('/')));
      const Target* owner = owners_.try_emplace(top, plan.target).first->second;
      if (owner == plan.target && own.insert(artifact).second) continue;
      problems_.error(
          plan.target->where,
          strf("the target {} would write {}, and so does {}", plan.target->name, artifact,
               owner != nullptr ? "the target " + owner->name : "kflags itself"),
          "rename the target");
    }
  }

  void addUnit(size_t index, TargetPlan& plan, const Word& source) {
    plan.units.push_back(plan_.units.size());
    const size_t profile = withModuleRule(profileFor(index, plan, source), source.text);
    plan_.units.push_back(
        {source.text, profile, objectPath(plan, source.text, plan_.profiles[profile])});
  }

  void addOpenclUnit(TargetPlan& plan, const Word& source) {
    const Variant& variant = plan_.variantOf(plan.values);
    plan.openclUnits.push_back(plan_.openclUnits.size());
    plan_.openclUnits.push_back(
        {plan.target, source.text,
         optionsFor(variant, plan.target,
                    rulesFor(variant, plan.target, patterns_.matching({source.text}))),
         plan.values});
  }

  TargetPlan& addTarget(size_t index) {
    const TargetInstance& instance = graph_.instances[index];
    const Target& target = *instance.target;
    const Variant& variant = plan_.variantOf(instance.values);
    // A program finds an image by its name, and would load the one with other values.
    if (target.product() != Product::kObject && instance.name != target.name) {
      problems_.error(target.where,
                      strf("the target {} is needed with several sets of values", target.name),
                      "give each user of a different \"set\" a target of its own for this image");
    }
    checkFilePatterns(variant, target.rules);
    const std::vector<Word> sources = sourcesOf(variant, target);
    Strings files;
    for (const Word& source : sources) files.push_back(source.text);
    TargetPlan plan{&target, instance.name, instance.values};
    plan.options = optionsFor(variant, &target,
                              rulesFor(variant, &target, patterns_.matching(std::move(files))));
    plan.host = &hostDriver(Language::kCxx, plan.options, project_.site());
    plan.anchor = anchorOf(manifest_, plan);
    for (const Word& source : sources) {
      target.kind == TargetKind::kOpencl ? addOpenclUnit(plan, source)
                                         : addUnit(index, plan, source);
      if (!target.isLinked())
        plan.artifacts.push_back(imagePath(plan, source.text, sources.size()));
    }
    if (target.isLinked()) plan.artifacts = {plan.host->binaryName(plan.binary(), plan.name)};
    claimArtifacts(plan);
    return plan_.targets.emplace_back(std::move(plan));
  }

  const Project& project_;
  const Manifest& manifest_;
  TargetGraph graph_;
  FilePatterns patterns_{project_};
  std::vector<bool> inSharedLibrary_;  // By instance.
  std::map<std::tuple<size_t, std::vector<const Rule*>, std::string>, size_t> profiles_;
  std::map<std::string, const Target*> owners_ = {{"gen", nullptr},
                                                  {"compile_commands.json", nullptr}};
  Problems problems_;
  Plan plan_;
};

}  // namespace

CompileProfile profileOf(const Project& project, const Target& target, const Word& source,
                         Options options) {
  if (source.text.ends_with(".hip") && options[Option::kLanguage].empty())
    options[Option::kGpuCompiler] = {{"hip", source.where}};
  const Language language = languageOf(options, source.text).value_or(Language::kCxx);
  const HostDriver& host = hostDriver(language, options, project.site());
  return {std::move(options), language, target.product(), &host, false, target.usesNvrtc};
}

Plan makePlan(const Project& project, const Variant& variant, const Strings& names) {
  if (project.manifest->targets.empty()) {
    throw Error(
        project.manifest->document->name() + " has no targets to build",
        R"(add "targets", or use `kflags generate` and `kflags flags` with another build system)");
  }
  return Planner(project, variant).plan(names);
}

}  // namespace kflags
