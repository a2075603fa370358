// The layout of GCC's dependency files.
#include <utility>

#include "dependency_layouts.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// In the order in which the preprocessor gets them. The driver passes on every -MQ, then every -MT,
// and last what -Wp carries.
std::vector<DependencyTarget> targetsFromGccDriver(const DependencyRule& rule) {
  std::vector<DependencyTarget> targets = rule.targets;
  std::ranges::stable_sort(targets, {}, [](const DependencyTarget& one) {
    return std::pair(one.isCarried, !one.needsEscapes);
  });
  if (!rule.isCarried && !rule.output.empty() && (targets.empty() || targets[0].isCarried))
    targets.insert(targets.begin(), {rule.output, true, false});
  if (targets.empty()) targets.push_back({rule.usualOutput, true, false});
  return targets;
}

// From GCC 10, each target of -MT changes places with the first one of -MQ.
Strings gccTargets(const DependencyRule& rule, int version) {
  Strings words;
  size_t firstEscaped = 0;
  for (const DependencyTarget& target : targetsFromGccDriver(rule)) {
    const std::string_view name = withoutLeadingDots(target.name);
    words.push_back(target.needsEscapes ? escapedForMake(name) : std::string(name));
    if (!target.needsEscapes && version >= 10) std::swap(words[firstEscaped++], words.back());
  }
  return words;
}

}  // namespace

std::string gccDependencyFile(const DependencyRule& rule, const Strings& files, int version) {
  constexpr size_t kWidth = 72;
  std::string out;
  size_t column = 0;
  const auto add = [&](const std::string& word) {
    if (column > 0) {
      const bool wraps = column + word.size() > kWidth;
      out += wraps ? " \\\n " : " ";
      column = wraps ? 1 : column + 1;
    }
    out += word;
    column += word.size();
  };
  std::ranges::for_each(gccTargets(rule, version), add);
  out += ':';
  ++column;
  std::ranges::for_each(files, add);
  out += '\n';
  for (size_t i = 1; rule.addsHeaderRules && i < files.size(); ++i)
    append(out, version < 10 ? "\n" : "", files[i], ":\n");
  return out;
}

}  // namespace kflags
