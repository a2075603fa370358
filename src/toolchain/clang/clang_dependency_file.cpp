// The layout of clang's dependency files.
#include "dependency_layouts.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// What -Wp carries comes after the driver's own targets.
Strings clangTargets(const DependencyRule& rule) {
  Strings own;
  Strings carried;
  for (const DependencyTarget& target : rule.targets) {
    (target.isCarried ? carried : own)
        .push_back(target.needsEscapes ? escapedForMake(target.name) : target.name);
  }
  if (own.empty()) own = {escapedForMake(rule.output.empty() ? rule.usualOutput : rule.output)};
  extend(own, std::move(carried));
  return own;
}

size_t sizeWithoutEscapes(std::string_view word) {
  size_t size = 0;
  for (size_t i = 0; i < word.size(); ++i, ++size) {
    const std::string_view pair = word.substr(i, 2);
    if (pair == "$$" || pair == "\\ " || pair == "\\#") ++i;
  }
  return size;
}

}  // namespace

std::string clangDependencyFile(const DependencyRule& rule, const Strings& files, int version) {
  constexpr size_t kWidth = 75;
  std::string out;
  size_t column = 0;
  for (const std::string& target : clangTargets(rule)) {
    if (column > 0) {
      const bool wraps = column + target.size() + 2 > kWidth;
      out += wraps ? " \\\n  " : " ";
      column = wraps ? 2 : column + 1;
    }
    out += target;
    column += target.size();
  }
  out += ':';
  ++column;
  for (const std::string& file : files) {
    const size_t size = sizeWithoutEscapes(file);
    if (column + size + 3 > kWidth) {
      out += " \\\n ";
      column = 2;
    }
    append(out, ' ', file);
    column += size + 1;
  }
  out += '\n';
  if (!rule.addsHeaderRules) return out;

  // A sanitizer's list of exceptions comes before the source.
  auto source = std::ranges::find(files, escapedForMake(withoutLeadingDots(rule.source)));
  if (source == files.end()) source = files.begin();
  for (auto file = files.begin(); file != files.end(); ++file) {
    if (file != source) append(out, version < 16 ? "\n" : "", *file, ":\n");
  }
  return out;
}

}  // namespace kflags
