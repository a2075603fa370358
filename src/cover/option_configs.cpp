#include "option_configs.h"

#include <map>
#include <set>
#include <utility>

#include "kflags/resolve/trial.h"
#include "kflags/support/process.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

// Equal for configurations with the same options.
std::string optionsKeyOf(const Project& project, Selection selection) {
  const GivenValues given(project.manifest, {.configs = std::move(selection.configs)},
                          environmentVariable);
  std::string key;
  for (const Config* layer : given.variant.layers) {
    for (const OptionEdit& edit : layer->options) {
      if (contains(kHostLinkOptions, edit.option) || edit.option == Option::kMaxRegisters) continue;
      key += encode(edit.option, edit.action, edit.expression ? edit.expression->text : "");
      for (const OptionItem& item : edit.items) key += encode(item.text);
    }
  }
  return key;
}

void addFiles(CoverResults& results, std::vector<CoveredFile> files) {
  for (CoveredFile& file : files) {
    const auto known = std::ranges::lower_bound(results.files, file.name, {}, &CoveredFile::name);
    if (known == results.files.end() || known->name != file.name) {
      results.files.insert(known, std::move(file));
      continue;
    }
    for (size_t i = 0; i < std::min(file.regions.size(), known->regions.size()); ++i) {
      CoveredRegion& region = known->regions[i];
      if (region.coverage > Coverage::kUncovered && file.regions[i].coverage < region.coverage)
        region = std::move(file.regions[i]);
    }
  }
}

// Both lists have the same lines, though perhaps in other ranges.
void addChangedLines(std::vector<ChangedLines>& changed, const std::vector<ChangedLines>& more) {
  std::map<std::pair<std::string, int>, const ChangedLines*> best;
  for (const auto* list : {&std::as_const(changed), &more}) {
    for (const ChangedLines& range : *list) {
      for (const int line : range.lines) {
        const ChangedLines*& known = best.try_emplace({range.file, line}, &range).first->second;
        if (known->coverage > Coverage::kUncovered && range.coverage < known->coverage)
          known = &range;
      }
    }
  }
  std::vector<ChangedLines> merged;
  for (const auto& [place, range] : best)
    addChangedLine(merged, {range->file, {place.second}, range->coverage, range->reason});
  changed = std::move(merged);
}

}  // namespace

std::vector<CoverRequest> requestsForOptionConfigs(const Project& project,
                                                   const CoverRequest& request) {
  std::vector<CoverRequest> requests;
  if (!request.selection.configs.empty()) return requests;
  std::set<std::string> known = {optionsKeyOf(project, request.selection)};
  for (const Config& config : project.manifest->configs) {
    CoverRequest next = request;
    next.selection.configs = {config.name};
    if (known.insert(optionsKeyOf(project, next.selection)).second)
      requests.push_back(std::move(next));
  }
  return requests;
}

bool isOutOfReach(const CoverResults& results, const std::string& name, size_t regionInFile) {
  const auto file = std::ranges::lower_bound(results.files, name, {}, &CoveredFile::name);
  return file == results.files.end() || file->name != name ||
         regionInFile >= file->regions.size() ||
         file->regions[regionInFile].coverage >= Coverage::kExcluded;
}

void addResultsOfConfig(CoverResults& results, CoverResults more, const std::string& config) {
  addFiles(results, std::move(more.files));
  addChangedLines(results.changed, more.changed);
  for (CoveringVariant& variant : more.variants) {
    variant.args.insert(variant.args.begin(), configOption(config));
    results.variants.push_back(std::move(variant));
  }
  for (CoverFailure& failure : more.failures) {
    const auto isSame = [&](const CoverFailure& known) {
      return known.nameOf(known.places[0]) == failure.nameOf(failure.places[0]);
    };
    if (std::ranges::any_of(results.failures, isSame)) continue;
    failure.args.insert(failure.args.begin(), configOption(config));
    failure.constraint.clear();  // It would hold for the other configurations too.
    results.failures.push_back(std::move(failure));
  }
  results.reused += more.reused;
  results.shrinkingCompiles += more.shrinkingCompiles;
  for (RuledOut& line : results.errorLines) {
    const auto isSame = [&](const RuledOut& other) {
      return other.file == line.file && other.line == line.line &&
             other.constraint == line.constraint;
    };
    if (std::ranges::none_of(more.errorLines, isSame)) line.constraint.clear();
  }
}

}  // namespace kflags
