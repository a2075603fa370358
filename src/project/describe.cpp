// A target as JSON, for stamps and for diff.
#include <map>

#include "kflags/project/plan.h"

namespace kflags {

void writeTarget(JsonWriter& json, const Project& project, const Plan& plan,
                 const TargetPlan& target) {
  const Site site = project.site(project.folder);
  json.key(target.name).object();
  json.key("kind").string(kTargetKindNames[static_cast<size_t>(target.target->kind)]);
  const bool links =
      target.target->kind == TargetKind::kExecutable || target.target->kind == TargetKind::kShared;
  json.key("link").strings(links ? linkArguments(target.options, site) : Strings());

  Strings ownValues;
  for (const auto& [setter, set] : plan.variantOf(target.values).targetValues) {
    const Setting& setting = plan.variantOf(target.values).settings[set->index];
    ownValues.push_back(strf("{}={}", setting.spec->name, setting.shown()));
  }
  if (!ownValues.empty()) json.key("set").strings(ownValues);
  Strings whole;
  for (const size_t archive : target.wholeArchives) addOnce(whole, plan.targets[archive].name);
  if (!whole.empty()) json.key("whole_archive").strings(whole);

  std::map<size_t, Strings> sources;
  for (const size_t unit : target.units)
    sources[plan.units[unit].profile].push_back(plan.units[unit].source);
  json.key("groups").array();
  for (const auto& [index, files] : sources) {
    const Profile& profile = plan.profiles[index];
    json.object().key("backend").string(backendName(profile.backend()));
    json.key("flags").strings(
        dialectOf(profile.backend())
            .options({profile.options, site, profile.language, profile.product}));
    json.key("sources").strings(files).end();
  }
  for (const size_t index : target.openclUnits) {
    const OpenclUnit& unit = plan.openclUnits[index];
    json.object().key("backend").string(backendName(Backend::kOpencl));
    json.key("flags").strings(dialectOf(Backend::kOpencl).options({unit.options, site}));
    json.key("sources").strings({unit.source}).end();
  }
  json.end().end();
}

}  // namespace kflags
