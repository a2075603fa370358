#include <map>

#include "kflags/diff/diff.h"

namespace kflags {
namespace {

// What `list` has beyond `others`, counting repeats.
Strings beyond(const Strings& list, const Strings& others) {
  std::map<std::string_view, int> spare;
  for (const std::string& other : others) ++spare[other];
  Strings extra;
  for (const std::string& item : list) {
    if (spare[item]-- <= 0) extra.push_back(item);
  }
  return extra;
}

ListChange compareLists(std::string name, const Strings& a, const Strings& b) {
  ListChange change{std::move(name), beyond(a, b), beyond(b, a)};
  change.reordered = change.empty() && a != b;
  return change;
}

bool isSet(const Json& object, std::string_view key) {
  const Json* member = object.find(key);
  return member != nullptr && member->isTrue();
}

// As a compiler reads them, without the escapes that get them there.
Strings definesOf(const Json* setting, Backend backend) {
  if (setting == nullptr) return {};
  const Json* jit = setting->find("jit");
  if (isJit(backend) ? jit != nullptr && !contains(jit->strings(), backendName(backend))
                     : isSet(*setting, "jit_only")) {
    return {};
  }
  const bool wide = (*setting)["type"].text.ends_with("int64") && backend == Backend::kOpencl;
  std::vector<Definition> definitions;
  for (const Json& macro : (*setting)["macros"].items) {
    definitions.push_back({macro.key, wide ? openclBody(Type::kInt64, macro.text) : macro.text});
  }
  return dialectOf(backend == Backend::kMsvc ? backend : Backend::kHost).defines(definitions);
}

bool isSame(const Json* a, const Json* b) {
  if (a == nullptr || b == nullptr) return false;
  const auto sameDefines = [&](Backend backend) {
    return definesOf(a, backend) == definesOf(b, backend);
  };
  const auto sameText = [&](std::string_view key) { return (*a)[key].text == (*b)[key].text; };
  return sameText("type") && sameText("text") && sameText("active") &&
         std::all_of(kBackends.begin(), kBackends.end(), sameDefines);
}

std::vector<SwitchChange> compareSwitches(const Json& a, const Json& b) {
  std::vector<SwitchChange> changes;
  std::unordered_map<std::string_view, size_t> places;
  for (const Json& setting : a.items) {
    places[setting.key] = changes.size();
    changes.push_back({setting.key, &setting, nullptr});
  }
  for (const Json& setting : b.items) {
    const auto [place, added] = places.try_emplace(setting.key, changes.size());
    if (added) changes.push_back({setting.key, nullptr, nullptr});
    changes[place->second].b = &setting;
  }
  std::erase_if(changes, [](const SwitchChange& change) { return isSame(change.a, change.b); });
  return changes;
}

Strings optionValue(const Side& side, std::string_view key) {
  const Json* option = side.resolved["options"].find(key);
  return option != nullptr ? Strings{(*option)["value"].text} : Strings();
}

}  // namespace

Difference::Difference(const Side& first, const Side& second)
    : a(first),
      b(second),
      switches(compareSwitches(a.resolved["switches"], b.resolved["switches"])) {
  for (const SwitchChange& change : switches) {
    matters_ = matters_ || !isSet(change.b != nullptr ? *change.b : *change.a, "volatile");
  }
  for (const Json& before : a.resolved["flags"].items) {
    const Json* after = b.resolved["flags"].find(before.key);
    if (after == nullptr) continue;
    ListChange& change =
        flags.emplace_back(compareLists(before.key, before.strings(), after->strings()));
    matters_ = matters_ || !change.empty();
    if (!contains(kBackendNames, before.key)) continue;
    const Backend backend = findBackend(before.key);
    for (const SwitchChange& one : switches) {
      const ListChange defines =
          compareLists("", definesOf(one.a, backend), definesOf(one.b, backend));
      extend(change.removed, defines.removed);
      extend(change.added, defines.added);
    }
  }
  for (const Option option :
       {Option::kCStd, Option::kCxx, Option::kCc, Option::kCudaHost, Option::kLanguage}) {
    const std::string key(specOf(option).key);
    const ListChange change = compareLists(key, optionValue(a, key), optionValue(b, key));
    if (!change.empty()) settings.push_back(change);
  }
  matters_ = matters_ || !settings.empty();
}

}  // namespace kflags
