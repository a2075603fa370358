#include "describe/pass_files.h"

#include "kflags/support/files.h"

namespace kflags {

uint32_t PassFiles::indexOf(const std::string& path) {
  if (const auto known = indices_.find(path); known != indices_.end()) return known->second;
  const std::string whole = normalPath(joinPath(folder_, path));
  if (path.empty() || fileName(whole).starts_with('<') || isLeftOut_(whole))
    return indices_[path] = 0;
  const auto [entry, isNew] = indices_.try_emplace(whole, pass_.files.size());
  if (isNew) pass_.files.push_back({whole, false});
  const uint32_t index = entry->second;
  return indices_[path] = index;
}

}  // namespace kflags
