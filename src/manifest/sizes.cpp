// Refuses a manifest that exceeds a limit of limits.h, by looking at its JSON alone.
#include "reading.h"

namespace kflags {
namespace {

void checkCount(const Json& root, std::string_view key, size_t limit) {
  const Json* section = root.find(key);
  if (section == nullptr || section->items.size() <= limit) return;
  throw Error(section->keyWhere,
              strf("there are {} {}, and the limit is {}", section->items.size(), key, limit),
              "split the manifest");
}

// Limits the length of names and expressions. A long name is costly because it is copied: an enum's
// name into the macro of each value, a configuration's name into each origin.
void checkTexts(const Json& parent, size_t& expressionBytes) {
  const bool keysAreSwitchNames = parent.key == "switches" || parent.key == "set";
  for (const Json& json : parent.items) {
    const std::string_view key = keysAreSwitchNames ? std::string_view() : json.key;
    const bool isName = key == "name" || key == "macro" || key == "prefix";
    if (json.key.size() > kLongestName || (isName && json.text.size() > kLongestName))
      throw Error(json.keyWhere, strf("this name is longer than {} bytes", kLongestName));
    if (parent.key == "constraints" || key == "expr" || key == "when" || key == "require")
      expressionBytes += json.text.size();
    if (expressionBytes > kMostExpressionBytes) {
      throw Error(json.where, strf("with this one, the expressions are longer than {} MiB in all",
                                   kMostExpressionBytes >> 20));
    }
    checkTexts(json, expressionBytes);
  }
}

}  // namespace

void checkSizes(const Json& root) {
  checkCount(root, "switches", kMostSwitches);
  checkCount(root, "configs", kMostConfigs);
  checkCount(root, "targets", kMostTargets);
  size_t expressionBytes = 0;
  checkTexts(root, expressionBytes);
}

}  // namespace kflags
