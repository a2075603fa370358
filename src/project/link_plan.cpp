#include "link_plan.h"

#include <set>

#include "kflags/toolchain/argument_meaning.h"

namespace kflags {
namespace {

bool isStatic(const TargetPlan& one) { return one.target->kind == TargetKind::kStatic; }

// The libraries that `root` reaches through libraries that `passes` accepts. They are in the order
// of `deps`, except that each comes before the libraries that it needs.
std::vector<size_t> librariesOf(const Plan& plan, size_t root, bool (*passes)(const TargetPlan&)) {
  std::vector<size_t> order;
  std::vector<bool> seen(plan.targets.size());
  const std::function<void(size_t)> visit = [&](size_t index) {
    seen[index] = true;
    const std::vector<size_t>& deps = plan.targets[index].deps;
    std::for_each(deps.rbegin(), deps.rend(), [&](size_t dep) {
      if (!seen[dep] && passes(plan.targets[dep])) visit(dep);
    });
    order.push_back(index);
  };
  visit(root);
  return {order.rbegin() + 1, order.rend()};
}

// A shared library with no sources would be empty, so it is made of its static deps.
std::vector<size_t> ownWholeArchives(const Plan& plan, const TargetPlan& user) {
  const Target& target = *user.target;
  const bool takesAll =
      target.kind == TargetKind::kShared && user.units.empty() && target.wholeArchives.empty();
  const Target* first = plan.variantOf(0).manifest->targets.data();
  std::vector<size_t> whole = user.deps;
  std::erase_if(whole, [&](size_t dep) {
    const TargetPlan& library = plan.targets[dep];
    return !isStatic(library) ||
           !(takesAll ||
             contains(target.wholeArchives, static_cast<size_t>(library.target - first)));
  });
  return whole;
}

// The first expression that reads this switch and decides about run-time values; null if none does.
const Expression* runTimeRuleReading(const Variant& variant, size_t index) {
  std::vector<const Expression*> rules;
  for (const Setting& setting : variant.settings) {
    if (!setting.isRunTime()) continue;
    rules.push_back(setting.spec->when.get());
    if (setting.spec->derived) rules.push_back(setting.spec->expression.get());
  }
  for (const Constraint& one : variant.manifest->constraints) {
    if (variant.runTimeOperand(one.when) != nullptr ||
        variant.runTimeOperand(one.require) != nullptr)
      rules.insert(rules.end(), {one.when.get(), one.require.get()});
  }
  const auto found = std::ranges::find_if(rules, [&](const Expression* rule) {
    return rule != nullptr && contains(rule->reads, index);
  });
  return found != rules.end() ? *found : nullptr;
}

void refuseOtherValues(const Plan& plan, const TargetPlan& user, const TargetPlan& library,
                       Problems& problems) {
  const Variant& own = plan.variantOf(user.values);
  for (size_t i = 0; i < own.settings.size(); ++i) {
    const Setting& mine = own.settings[i];
    const Setting& theirs = plan.variantOf(library.values).settings[i];
    const bool mayDiffer = !mine.isRunTime() && (mine.spec->mayDiffer() || !own.manifest->guard);
    if (mine.shown() == theirs.shown()) continue;
    const Expression* rule =
        mayDiffer && own.manifest->guard ? runTimeRuleReading(own, i) : nullptr;
    // A derived switch follows from others, which are reported.
    if (rule == nullptr && (mayDiffer || mine.spec->derived)) continue;
    const std::string& name = mine.spec->name;
    std::string help =
        strf(R"(if their interface does not depend on it, give {} "guard": false)", name);
    if (mine.isRunTime()) help = "a run-time switch has one value in a program";
    if (rule != nullptr) {
      help = strf(
          "a program has one set of rules for its run-time switches, and `{}` reads {}; "
          "take {} out of that expression, or give both targets one value",
          rule->text, name, name);
    }
    problems.add(Diagnostic(user.target->where,
                            strf("{} has {}={}, but links {}, which has {}", user.name, name,
                                 mine.shown(), library.name, theirs.shown()),
                            help)
                     .note(theirs.origin.where, theirs.origin.describe()));
  }
}

// What the manifest says once, for all targets, is passed once.
void inherit(Options& options, const Options& passed) {
  for (const Option option : {Option::kLibDirs, Option::kLink, Option::kLibs}) {
    std::vector<OptionItem> more = passed[option];
    std::erase_if(more, [&](const OptionItem& item) {
      return std::ranges::any_of(options[option],
                                 [&](const OptionItem& own) { return own.where == item.where; });
    });
    extend(options[option], std::move(more));
  }
}

// A static library has no link of its own, so all that it says is for its users.
Options passedOnBy(const TargetPlan& library, const Site& site) {
  Options options = library.options;
  if (library.target->kind == TargetKind::kShared)
    dropOutputArguments(options[Option::kLink], library.host->backend(), site);
  return options;
}

}  // namespace

std::vector<size_t> unitsWithArchives(const Plan& plan, const TargetPlan& target) {
  std::vector<size_t> units = target.units;
  for (const size_t archive : target.archives) extend(units, plan.targets[archive].units);
  return units;
}

void planLinks(Plan& plan, const Site& site, Problems& problems) {
  std::vector<Options> passed;
  for (const TargetPlan& target : plan.targets) passed.push_back(passedOnBy(target, site));
  for (size_t index = 0; index < plan.targets.size(); ++index) {
    TargetPlan& target = plan.targets[index];
    for (const size_t dep : target.deps) {
      if (plan.targets[dep].target->kind == TargetKind::kOpencl)
        extend(target.openclUnits, plan.targets[dep].openclUnits);
    }
    target.libraries =
        librariesOf(plan, index, [](const TargetPlan& one) { return one.target->isLibrary(); });
    target.archives = librariesOf(plan, index, isStatic);
    target.wholeArchives = ownWholeArchives(plan, target);
    std::vector<bool> isArchive(plan.targets.size());
    for (const size_t archive : target.archives) {
      isArchive[archive] = true;
      extend(target.wholeArchives, ownWholeArchives(plan, plan.targets[archive]));
      if (passed[archive].isOn(Option::kLto))
        target.options[Option::kLto] = passed[archive][Option::kLto];
    }
    std::set<size_t> compared = {target.values};
    std::set<size_t> absorbed;
    for (const size_t other : target.libraries) {
      const TargetPlan& library = plan.targets[other];
      inherit(target.options, passed[other]);
      if (compared.insert(library.values).second)
        refuseOtherValues(plan, target, library, problems);
      if (!isStatic(library))
        absorbed.insert(library.wholeArchives.begin(), library.wholeArchives.end());
    }
    // An archive behind a shared library is still linked, for members that the library lacks.
    std::erase_if(target.libraries, [&](size_t other) {
      const TargetPlan& library = plan.targets[other];
      return isStatic(library) && !isArchive[other] &&
             (absorbed.contains(other) || library.values != target.values);
    });
  }
}

}  // namespace kflags
