#include "engine.h"

namespace kflags {

std::vector<BuildReport> build(const Project& project, std::span<const Variant> variants,
                               const BuildRequest& request, Console& console) {
  Toolbox toolbox(project, request.nvcc);
  std::vector<std::unique_ptr<VariantBuild>> builds;
  std::vector<VariantBuild*> stale;
  for (const Variant& variant : variants) {
    builds.push_back(std::make_unique<VariantBuild>(
        project, variant, makePlan(project, variant, request.targets), request, toolbox, console));
    if (!builds.back()->isUpToDate()) stale.push_back(builds.back().get());
  }
  if (!stale.empty()) {
    Engine engine(project, stale, request, toolbox, console);
    engine.compile();
    engine.link();
    engine.finish();
  }
  std::vector<BuildReport> reports;
  reports.reserve(builds.size());
  for (const auto& one : builds) reports.push_back(one->report());
  return reports;
}

}  // namespace kflags
