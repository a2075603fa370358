#include "link_partners.h"

#include "foreign_links.h"

namespace kflags {

LinkPartners::LinkPartners(const Database& database, MacroReads& reads, Console& console) {
  Import import{.folder = database.folder, .console = console, .reads = reads, .isQuiet = true};
  std::vector<ForeignTarget> targets;
  Problems().attempt([&] { targets = targetsOf(import, database, findLinks(import, database)); });
  for (size_t root = 0; root < targets.size(); ++root) {
    Strings names = {targets[root].name};
    for (size_t next = 0; next < names.size(); ++next) {
      const auto target = std::ranges::find(targets, names[next], &ForeignTarget::name);
      if (target == targets.end()) continue;
      for (const DatabaseUnit* unit : target->units) holders_[unit].insert(root);
      for (const std::string& dep : target->deps) addOnce(names, dep);
    }
  }
}

bool LinkPartners::mayMeet(const DatabaseUnit* a, const DatabaseUnit* b) const {
  const auto first = holders_.find(a);
  const auto second = holders_.find(b);
  return first == holders_.end() || second == holders_.end() ||
         std::ranges::any_of(first->second,
                             [&](size_t root) { return second->second.contains(root); });
}

}  // namespace kflags
