#include "user_headers.h"

#include "kflags/scan/depfile.h"
#include "kflags/toolchain/dependency_request.h"

namespace kflags {
namespace {

// How the compiler may have taken a file. They combine with `|`.
enum Status : unsigned { kUserHeader = 1, kSystemHeader = 2 };

// A header is a system header if it is found through a system folder, or included by such a header.
std::vector<unsigned> statusOfEach(const IncludeGraph& includes) {
  using Route = IncludeGraph::Route;
  std::vector<unsigned> statuses(includes.files.size());
  statuses.at(0) = kUserHeader;
  for (bool hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (const auto& [includer, header, route] : includes.edges) {
      const bool isForced = includer == IncludeGraph::kCommandLine;
      unsigned status = isForced ? kUserHeader : statuses[includer];
      if (status == 0) continue;
      if (route == Route::kSystemFolder) status = kSystemHeader;
      if (route == Route::kUnknown || (!isForced && includes.files[includer].mayBecomeSystemHeader))
        status |= kSystemHeader;
      hasGrown = hasGrown || (status & ~statuses[header]) != 0;
      statuses[header] |= status;
    }
  }
  return statuses;
}

}  // namespace

std::string withoutSystemHeaders(const std::string& listing, const IncludeGraph& includes) {
  if (includes.files.empty()) return {};
  const std::vector<unsigned> statuses = statusOfEach(includes);
  std::unordered_map<std::string_view, unsigned> byPath;
  for (size_t i = 0; i < statuses.size(); ++i) {
    for (const std::string& path : includes.files[i].spellings) byPath[path] = statuses[i];
  }
  std::string rule = "unit:";
  for (const std::string& word : listedWords(listing)) {
    const Strings paths = parseDepfile(":" + word);
    const unsigned status = paths.size() == 1 && byPath.contains(paths[0]) ? byPath[paths[0]] : 0;
    if (status == kUserHeader) append(rule, ' ', word);
    if (status != kUserHeader && status != kSystemHeader) return {};
  }
  return rule + '\n';
}

}  // namespace kflags
