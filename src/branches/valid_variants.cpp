#include "valid_variants.h"

namespace kflags {
namespace {

struct TooLargeToMerge : std::exception {};

bool isErrorLine(const Blocker& blocker) { return blocker.kind == Blocker::Kind::kErrorLine; }

class RuleGatherer {
 public:
  RuleGatherer(const Project& project, const MapRequest& request, const Variant& selected,
               BranchMap& map)
      : project_(project), request_(request), selected_(selected), map_(map) {}

  void gather(const std::vector<Formula>& rules, Conjunction::Form form) {
    form_ = form;
    map_.declared = Conjunction(form);
    for (const Formula& rule : rules) require(map_.declared, rule);
    map_.errorFree = map_.permitted = map_.declared;
    addPins();
    map_.valid = map_.permitted;
    for (const FreeSwitch& one : map_.switches)
      map_.valid.require(!one.values.conditionOf(std::nullopt));
    if (map_.valid.isFalse()) refuseSelection();
    dropErrorsAfterMissingHeaders();
    std::stable_partition(map_.blockers.begin(), map_.blockers.end(), isErrorLine);
    for (Blocker& blocker : map_.blockers) avoid(blocker);
  }

 private:
  void require(Conjunction& rules, const Formula& rule) const {
    constexpr size_t kLargestMerged = 25'000;  // In nodes.
    rules.require(rule);
    if (form_ == Conjunction::Form::kMerged &&
        rules.about(rule.variables()).nodeCount() > kLargestMerged)
      throw TooLargeToMerge();
  }

  void addPins() {
    for (const FreeSwitch& one : map_.switches) {
      const Origin::Kind origin =
          selected_.settings[one.spec - selected_.manifest->switches.data()].origin.kind;
      if (origin == Origin::Kind::kCommandLine) map_.permitted.require(one.isActive);
      const bool isNamed = origin == Origin::Kind::kCommandLine ||
                           (origin == Origin::Kind::kConfig && request_.pinsConfigs &&
                            !request_.selection.configs.empty());
      if (isNamed && request_.pinsSelection) map_.permitted.require(!one.isSet);
    }
  }

  [[noreturn]] void refuseSelection() const {
    std::vector<Diagnostic> errors = {{{}, "no values of the other switches make a valid variant"}};
    try {
      static_cast<void>(project_.resolve(request_.selection));
    } catch (const Error& failure) {
      errors.insert(errors.begin(), failure.diagnostics().begin(), failure.diagnostics().end());
    }
    throw Error(std::move(errors));
  }

  // Such an #error may be about a macro that the header would have defined.
  void dropErrorsAfterMissingHeaders() {
    Conjunction installed = map_.declared;
    for (const Blocker& blocker : map_.blockers) {
      for (const Formula& piece : blocker.when.pieces()) {
        if (blocker.kind == Blocker::Kind::kMissingHeader && installed.allows(!piece))
          require(installed, !piece);
      }
    }
    std::erase_if(map_.blockers, [&](const Blocker& blocker) {
      return isErrorLine(blocker) && !blocker.when.isAllowedBy(installed);
    });
  }

  // What no variant can avoid is left for a compile to report.
  void avoid(Blocker& blocker) {
    blocker.wasPossible = blocker.when.isAllowedBy(map_.valid);
    blocker.canBeAvoided = true;
    if (blocker.kind == Blocker::Kind::kUnknownHeader || !blocker.when.isAllowedBy(map_.errorFree))
      return;
    Conjunction valid = map_.valid;
    for (const Formula& piece : blocker.when.pieces()) require(valid, !piece);
    blocker.canBeAvoided = !valid.isFalse();
    if (!blocker.canBeAvoided && blocker.failure) throw Error(*blocker.failure);
    // Options that a compiler refuses are a bug of the manifest, which a compile is to show.
    if (!blocker.canBeAvoided || blocker.kind == Blocker::Kind::kRefusedOptions) return;
    map_.valid = std::move(valid);
    for (const Formula& piece : blocker.when.pieces()) {
      require(map_.permitted, !piece);
      if (isErrorLine(blocker)) require(map_.errorFree, !piece);
    }
  }

  const Project& project_;
  const MapRequest& request_;
  const Variant& selected_;
  BranchMap& map_;
  Conjunction::Form form_ = Conjunction::Form::kMerged;
};

}  // namespace

void findValidVariants(const Project& project, const MapRequest& request, const Variant& selected,
                       std::vector<Formula> rules, BranchMap& map) {
  // The rules about neighbouring variables come first, so that it is the others that become links.
  std::erase(rules, always());
  std::map<int, int> spans;
  for (const Formula& rule : rules) {
    const Variables variables = rule.variables();
    spans[rule.id()] = variables.empty() ? 0 : variables.back() - variables[0];
  }
  std::ranges::stable_sort(rules, {}, [&](const Formula& rule) { return spans[rule.id()]; });
  RuleGatherer gatherer(project, request, selected, map);
  try {
    gatherer.gather(rules, Conjunction::Form::kMerged);
  } catch (const TooLargeToMerge&) {
    gatherer.gather(rules, Conjunction::Form::kLinked);
  }
}

}  // namespace kflags
