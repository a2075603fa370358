// The layout of nvcc's dependency files. nvcc escapes nothing in the target.
#include "dependency_layouts.h"

namespace kflags {

std::string nvccDependencyFile(const DependencyRule& rule, const Strings& files) {
  const std::string& target = !rule.targets.empty() ? rule.targets[0].name
                              : rule.output.empty() ? rule.usualOutput
                                                    : rule.output;
  std::string out = strf("{} : {}\n", target, join(files, " \\\n    "));
  for (size_t i = 1; rule.addsHeaderRules && i < files.size(); ++i)
    append(out, '\n', files[i], ":\n");
  return out;
}

}  // namespace kflags
