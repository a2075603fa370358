#include "kflags/project/describe.h"

#include <map>

#include "kflags/emit/redaction.h"

namespace kflags {

void writeTarget(JsonWriter& json, const Project& project, const Plan& plan,
                 const TargetPlan& target) {
  writeTarget(json, project, plan, target, project.manifest->stamp);
}

void writeTarget(JsonWriter& json, const Project& project, const Plan& plan,
                 const TargetPlan& target, StampDetail detail) {
  const Redactor redactor(plan.variantOf(target.values), detail);
  const Site site = project.site(project.folder);
  json.key(target.name).object();
  json.key("kind").string(kTargetKindNames[static_cast<size_t>(target.target->kind)]);
  const bool links =
      target.target->kind == TargetKind::kExecutable || target.target->kind == TargetKind::kShared;
  const auto spellLink = [&](const Options& options) { return linkArguments(options, site); };
  json.key("link").strings(links ? redactor.words(target.options, spellLink) : Strings());

  Strings ownValues;
  for (const auto& [setter, set] : plan.variantOf(target.values).targetValues) {
    const Setting& setting = plan.variantOf(target.values).settings[set->index];
    const std::string word = strf("{}={}", setting.spec->name, setting.shown());
    ownValues.push_back(redactor.hidesValue(setting) ? hashedText(word) : word);
  }
  if (!ownValues.empty()) json.key("set").strings(ownValues);
  Strings whole;
  for (const size_t archive : target.wholeArchives) addOnce(whole, plan.targets[archive].name);
  if (!whole.empty()) json.key("whole_archive").strings(whole);

  std::map<size_t, Strings> sources;
  for (const size_t unit : target.units)
    sources[plan.units[unit].profile].push_back(redactor.path(plan.units[unit].source));
  json.key("groups").array();
  for (const auto& [index, files] : sources) {
    const Profile& profile = plan.profiles[index];
    json.object().key("backend").string(backendName(profile.backend()));
    json.key("flags").strings(redactor.words(profile.options, [&](const Options& options) {
      return dialectOf(profile.backend())
          .options({options, site, profile.language, profile.product});
    }));
    json.key("sources").strings(files).end();
  }
  for (const size_t index : target.openclUnits) {
    const OpenclUnit& unit = plan.openclUnits[index];
    json.object().key("backend").string(backendName(Backend::kOpencl));
    json.key("flags").strings(redactor.words(unit.options, [&](const Options& options) {
      return dialectOf(Backend::kOpencl).options({options, site});
    }));
    json.key("sources").strings({redactor.path(unit.source)}).end();
  }
  json.end().end();
}

}  // namespace kflags
