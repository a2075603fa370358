// The entry to a build: plans each variant, skips those with a valid certificate, and builds the
// others in pools.
#include <numeric>

#include "certificate.h"
#include "compile_database.h"
#include "pool.h"
#include "variant_build.h"

namespace kflags {
namespace {

// Each variant in a pool holds a lock, and so an open file.
constexpr size_t kLargestPool = 128;

Plan planFor(const Project& project, const Variant& variant, const BuildRequest& request) {
  const Manifest& manifest = *project.manifest;
  Strings targets = request.targets;
  std::erase_if(targets, [&](const std::string& name) {
    const auto isNamed = [&](const TargetInstance& one) { return one.name == name; };
    return request.isOneOfMany &&
           !variant.holds(manifest.targets[manifest.findTarget(name)].when) &&
           std::ranges::none_of(TargetGraph(variant).instances, isNamed);
  });
  // A sweep needs no targets: its command may compile at run time.
  if (targets.empty() &&
      (!request.targets.empty() || (request.measures && manifest.targets.empty())))
    return {};
  Plan plan = makePlan(project, variant, targets);
  for (Profile& profile : plan.profiles)
    profile.reportsFigures = request.measures && profile.language == Language::kCuda;
  return plan;
}

// Builds the variants whose indices are in `order`, and puts each report at its variant's index.
void buildInOnePool(const Project& project, std::span<const Variant> variants,
                    std::span<const size_t> order, const BuildRequest& request, ProjectTools& tools,
                    Console& console, std::vector<BuildReport>& reports) {
  const GenerateIn place = request.dryRun ? GenerateIn::kScratchFolder : GenerateIn::kVariantFolder;
  std::vector<PoolMember> stale;
  std::vector<size_t> staleIndices;
  for (const size_t index : order) {
    const Variant& variant = variants[index];
    try {
      Plan plan = forThisMachine(planFor(project, variant, request), tools.toolchain);
      const Digest signature =
          digestOf(signatureOf(project, variant, plan, tools.toolchain), tools.remote.uploadUrl());
      auto planned =
          std::make_unique<PlannedVariant>(project, variant, std::move(plan), place, console);
      if (!request.dryRun && !request.measures && !request.verifiesReuse &&
          isCertified(*planned, signature, tools.toolchain)) {
        const StepResult reused{StepResult::State::kReused};
        reports[index] = reportOf(*planned, std::vector(planned->plan.units.size(), reused),
                                  std::vector(planned->embedded.size(), reused),
                                  std::vector(planned->plan.targets.size(), reused));
        continue;
      }
      stale.push_back({std::move(planned), signature});
      staleIndices.push_back(index);
    } catch (const Error& failure) {
      if (!request.isOneOfMany) throw;
      reports[index] = BuildReport::refusal(variant.name, failure);
    }
  }
  std::vector<BuildReport> built = buildPool(stale, request, tools, console);
  for (size_t i = 0; i < built.size(); ++i) reports[staleIndices[i]] = std::move(built[i]);
}

}  // namespace

BuildReport BuildReport::refusal(std::string name, const Error& failure) {
  BuildReport report;
  report.name = std::move(name);
  report.ok = false;
  report.errors = failure.diagnostics();
  return report;
}

std::vector<BuildReport> build(const Project& project, std::span<const Variant> variants,
                               const BuildRequest& request, Console& console) {
  for (const std::string& name : request.targets)
    static_cast<void>(project.manifest->findTarget(name));
  ProjectTools tools(project, request, console);
  const BuildRequest located = completedRequest(project, request);
  // Folders are locked in the order of their names, so that two builds never wait for each other.
  std::vector<size_t> order(variants.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](size_t a, size_t b) { return variants[a].name < variants[b].name; });
  std::vector<BuildReport> reports(variants.size());
  const bool isForEditors = !request.dryRun && !request.measures && !variants.empty() &&
                            !project.manifest->targets.empty();
  if (isForEditors) leadEditorsToBuilds(project);
  for (std::span<const size_t> rest = order; !rest.empty();) {
    const size_t count = std::min(rest.size(), kLargestPool);
    buildInOnePool(project, variants, rest.first(count), located, tools, console, reports);
    rest = rest.subspan(count);
  }
  tools.reportOnRemoteCache(console);
  if (isForEditors) showToEditors(project, project.variantFolder(variants[0]));
  return reports;
}

std::vector<BuildReport> buildAll(const Project& project, const Selection& selection,
                                  const Shard& shard, BuildRequest request, Console& console) {
  request.isOneOfMany = true;
  std::vector<Variant> variants;
  std::vector<std::optional<BuildReport>> refusals;
  uint64_t position = 0;
  for (const std::string& name : project.manifest->allConfigs()) {
    if (!shard.holds(position++)) continue;
    Selection layered = selection;
    layered.configs.insert(layered.configs.begin(), name);
    try {
      Variant variant = project.resolve(layered);
      const auto isSame = [&](const Variant& other) { return other.name == variant.name; };
      if (std::any_of(variants.begin(), variants.end(), isSame)) continue;
      variants.push_back(std::move(variant));
      refusals.emplace_back();
    } catch (const Error& failure) {
      refusals.emplace_back(BuildReport::refusal(name, failure));
    }
  }
  std::vector<BuildReport> built = build(project, variants, request, console);
  std::vector<BuildReport> reports;
  auto next = built.begin();
  for (std::optional<BuildReport>& refusal : refusals)
    reports.push_back(std::move(refusal ? *refusal : *next++));
  return reports;
}

}  // namespace kflags
