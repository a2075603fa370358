#include "kflags/project/plan.h"

#include <map>
#include <unordered_set>

#include "kflags/support/glob.h"
#include "kflags/support/hash.h"

namespace kflags {
namespace {

bool isLibrary(const Target& target) {
  return target.kind == TargetKind::kStatic || target.kind == TargetKind::kShared;
}

// Objects differ in their base names too, since that is all that an archive keeps.
std::string objectPath(const Target& target, const std::string& source, const Profile& profile) {
  return strf(".build/{}/{}-{}{}", target.name, fileName(source), hashOf(source).hex(8),
              profile.outputExtension());
}

std::string imagePath(const Target& target, const std::string& source, size_t sourceCount) {
  const std::string_view extension =
      target.kind == TargetKind::kOpencl ? ".cl" : imageExtension(target.product());
  if (sourceCount == 1) return strf("{}{}", target.name, extension);
  std::string inside = replaceAll(source, "../", "__/");
  inside.erase(inside.size() - extensionOf(inside).size());
  return strf("{}/{}{}", target.name, inside.substr(rootOf(inside).size()), extension);
}

// Without a guard it only keeps two libraries from sharing an object with relocatable device code.
std::string anchorOf(const Manifest& manifest, const Target& target, bool isRelocatable = false) {
  if (target.kind != TargetKind::kStatic || !(manifest.guard || isRelocatable)) return "";
  return strf("kflags_stamp_of_{}_{}", manifest.identifier(), hashOf(target.name).hex(8));
}

class Planner {
 public:
  Planner(const Project& project, const Variant& variant)
      : project_(project),
        variant_(variant),
        manifest_(*variant.manifest),
        wanted_(manifest_.targets.size()),
        inSharedLibrary_(manifest_.targets.size()),
        planned_(manifest_.targets.size()) {}

  Plan plan(const Strings& names) {
    chooseTargets(names);
    checkFilePatterns(manifest_.rules);
    for (const size_t index : manifest_.targetOrder) {
      if (wanted_[index]) addTarget(index);
    }
    problems_.finish();
    return std::move(plan_);
  }

 private:
  void chooseTargets(const Strings& names) {
    const std::vector<Target>& targets = manifest_.targets;
    for (const std::string& name : names) {
      const size_t index = manifest_.findTarget(name);
      wanted_[index] = true;
      if (variant_.holds(targets[index].when)) continue;
      throw Error(targets[index].when->where,
                  strf("the target {} is inactive in the configuration {}", name, variant_.name));
    }
    const std::vector<size_t> usersFirst(manifest_.targetOrder.rbegin(),
                                         manifest_.targetOrder.rend());
    for (const size_t i : usersFirst) {
      const Target& target = targets[i];
      const bool active = variant_.holds(target.when);
      wanted_[i] = active && (wanted_[i] || names.empty());
      inSharedLibrary_[i] = active && (inSharedLibrary_[i] || target.kind == TargetKind::kShared);
      for (const size_t dep : target.deps) {
        if (wanted_[i]) wanted_[dep] = true;
        if (inSharedLibrary_[i] && isLibrary(targets[dep])) inSharedLibrary_[dep] = true;
      }
    }
  }

  Strings expand(const Word& pattern) {
    Strings files = globber_.expand(pattern.text);
    if (files.empty()) {
      const std::string_view folder = parentOf(pattern.text);
      Strings neighbours;
      for (const FolderEntry& entry : listFolder(joinPath(project_.folder, folder))) {
        neighbours.push_back(joinPath(folder, entry.name));
      }
      problems_.error(pattern.where, strf("no file matches '{}'", pattern.text),
                      didYouMean(pattern.text, neighbours, "paths are relative to the manifest"));
    }
    return files;
  }

  // A misspelt pattern would silently leave out a rule's options.
  void checkFilePatterns(const std::vector<Rule>& rules) {
    for (const Rule& rule : rules) {
      if (!variant_.holds(rule.when)) continue;
      for (const Word& pattern : rule.files) expand(pattern);
    }
  }

  std::vector<Word> sourcesOf(const Target& target) {
    std::vector<Word> included = target.sources;
    std::vector<Word> excluded = target.exclude;
    for (const Rule& rule : target.rules) {
      if (!variant_.holds(rule.when)) continue;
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
  void refuseJitOnlyAtRunTime(const Target& target) {
    for (const Setting& setting : variant_.settings) {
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

  size_t profileFor(size_t index, const Word& source) {
    const Target& target = manifest_.targets[index];
    const std::vector<const Rule*> rules = rulesFor(variant_, &target, {source.text});
    const auto [entry, added] =
        profiles_.try_emplace({index, rules, std::string(extensionOf(source.text))});
    if (!added) return entry->second;
    Options options = optionsFor(variant_, &target, rules);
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
    if (target.usesNvrtc && options.text(Option::kArch).starts_with("all")) {
      problems_.error(options[Option::kArch][0].where,
                      strf("NVRTC compiles the target {} for one architecture", target.name),
                      "name it by number");
    }
    if (target.usesNvrtc) refuseJitOnlyAtRunTime(target);
    const HostDriver& host =
        hostDriver(language.value_or(Language::kCxx), options, project_.site());
    std::string anchor = anchorOf(manifest_, target, options.isOn(Option::kRdc));
    plan_.profiles.push_back({{std::move(options), language.value_or(Language::kCxx),
                               target.product(), &host, inSharedLibrary_[index], target.usesNvrtc},
                              std::move(anchor)});
    return entry->second = plan_.profiles.size() - 1;
  }

  void addLibraries(TargetPlan& plan) const {
    for (const size_t dep : plan.target->deps) {
      if (wanted_[dep] && manifest_.targets[dep].kind == TargetKind::kOpencl)
        extend(plan.openclUnits, plan_.targets[planned_[dep]].openclUnits);
      if (!wanted_[dep] || !isLibrary(manifest_.targets[dep])) continue;
      addOnce(plan.libraries, planned_[dep]);
      for (const size_t further : plan_.targets[planned_[dep]].libraries)
        addOnce(plan.libraries, further);
    }
    std::sort(plan.libraries.rbegin(), plan.libraries.rend());
    for (const size_t library : plan.libraries) {
      for (const Option option : {Option::kLibDirs, Option::kLink, Option::kLibs}) {
        std::vector<OptionItem>& items = plan.options[option];
        for (const OptionItem& item : plan_.targets[library].options[option]) {
          // What the manifest says once, for all targets, is passed once.
          const auto same = [&](const OptionItem& other) { return other.where == item.where; };
          if (std::none_of(items.begin(), items.end(), same)) items.push_back(item);
        }
      }
    }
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
    const size_t profile = profileFor(index, source);
    plan_.units.push_back(
        {source.text, profile, objectPath(*plan.target, source.text, plan_.profiles[profile])});
  }

  void addOpenclUnit(TargetPlan& plan, const Word& source) {
    plan.openclUnits.push_back(plan_.openclUnits.size());
    plan_.openclUnits.push_back(
        {plan.target, source.text,
         optionsFor(variant_, plan.target, rulesFor(variant_, plan.target, {source.text}))});
  }

  void addTarget(size_t index) {
    const Target& target = manifest_.targets[index];
    checkFilePatterns(target.rules);
    const std::vector<Word> sources = sourcesOf(target);
    const bool linked = target.isLinked();
    TargetPlan plan{&target, {}, {}, {}, {}, anchorOf(manifest_, target)};
    Strings files;
    for (const Word& source : sources) {
      target.kind == TargetKind::kOpencl ? addOpenclUnit(plan, source)
                                         : addUnit(index, plan, source);
      files.push_back(source.text);
      if (!linked) plan.artifacts.push_back(imagePath(target, source.text, sources.size()));
    }
    plan.options = optionsFor(variant_, &target, rulesFor(variant_, &target, files));
    plan.host = &hostDriver(Language::kCxx, plan.options, project_.site());
    if (linked) plan.artifacts = {plan.host->binaryName(plan.binary(), target.name)};
    addLibraries(plan);
    claimArtifacts(plan);
    planned_[index] = plan_.targets.size();
    plan_.targets.push_back(std::move(plan));
  }

  const Project& project_;
  const Variant& variant_;
  const Manifest& manifest_;
  Globber globber_{project_.folder, project_.outputRoot};
  std::vector<bool> wanted_;
  std::vector<bool> inSharedLibrary_;
  std::vector<size_t> planned_;
  std::map<std::tuple<size_t, std::vector<const Rule*>, std::string>, size_t> profiles_;
  std::map<std::string, const Target*> owners_ = {{"gen", nullptr},
                                                  {"compile_commands.json", nullptr}};
  Problems problems_;
  Plan plan_;
};

}  // namespace

Plan makePlan(const Project& project, const Variant& variant, const Strings& names) {
  if (project.manifest->targets.empty()) {
    throw Error(
        project.manifest->document->name() + " has no targets to build",
        R"(add "targets", or use `kflags generate` and `kflags flags` with another build system)");
  }
  return Planner(project, variant).plan(names);
}

}  // namespace kflags
