#include "kflags/branches/error_rules.h"

#include "kflags/support/json.h"

namespace kflags {

std::vector<ErrorRule> errorRulesOf(const BranchMap& map) {
  std::vector<ErrorRule> rules;
  for (const Blocker& blocker : map.blockers) {
    if (blocker.kind == Blocker::Kind::kErrorLine && blocker.canBeAvoided && blocker.wasPossible)
      rules.push_back(
          {&blocker, constraintText(map.constraintAgainst(blocker.when), blocker.subject)});
  }
  return rules;
}

std::string constraintText(const std::optional<std::string>& require, std::string_view message) {
  if (!require) return {};
  if (message.empty()) return jsonQuote(*require);
  return strf(R"({{"require": {}, "message": {}}})", jsonQuote(*require), jsonQuote(message));
}

}  // namespace kflags
