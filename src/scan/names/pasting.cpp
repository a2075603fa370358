#include "names/pasting.h"

namespace kflags {

bool canSpell(std::string_view name, const std::unordered_set<WordId>& pieces) {
  if (pieces.empty()) return false;
  std::vector<bool> spelt(name.size() + 1);
  spelt[0] = true;
  for (size_t from = 0; from < name.size(); ++from) {
    if (!spelt[from]) continue;
    const size_t numberEnd = isDigit(name[from]) ? name.find_first_not_of("0123456789UL", from) : 0;
    for (size_t to = from + 1; to <= name.size(); ++to) {
      if (to <= numberEnd || pieces.contains(hash64(name.substr(from, to - from))))
        spelt[to] = true;
    }
  }
  return spelt.back();
}

}  // namespace kflags
