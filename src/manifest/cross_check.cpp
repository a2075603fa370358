// Joins the parts of a manifest by their names, and checks what no part can check alone.
#include <utility>

#include "dependency_order.h"
#include "kflags/manifest/raw_options.h"
#include "reading.h"

namespace kflags {
namespace {

// Gives the name and location of a switch, configuration or target by its index.
template <typename T>
auto labelsOf(const std::vector<T>& things) {
  return [&things](size_t i) { return Word{things[i].name, things[i].where}; };
}

class CrossChecker {
 public:
  CrossChecker(Manifest& manifest, const std::vector<size_t>& broken, Problems& problems)
      : manifest_(manifest), broken_(broken), problems_(problems) {}

  void run() {
    claimNames();
    checkSwitches();
    for (Constraint& constraint : manifest_.constraints) {
      check(constraint.require);
      check(constraint.when);
    }
    check(manifest_.options);
    check(manifest_.rules);
    checkConfigs();
    checkTargets();
  }

 private:
  // Thrown to abandon an expression without a further error.
  struct ReadsBrokenSwitch {};

  // Fills `macroIndex`, and reports macros and C++ names that two switches share.
  void claimNames() {
    const std::vector<Switch>& switches = manifest_.switches;
    const auto clash = [&](size_t index, size_t other, const std::string& what) {
      problems_.add(Diagnostic(switches[index].where,
                               strf("{} and {} both give {}", switches[other].name,
                                    switches[index].name, what),
                               R"(rename one, or set its "macro", "prefix" or "constant")")
                        .note(switches[other].where, switches[other].name + " is here"));
    };
    const std::vector<std::string_view> namespaces = split(manifest_.cxxNamespace, ':');
    std::unordered_map<std::string_view, size_t> declared(switches.size());
    manifest_.macroIndex.reserve(switches.size());
    for (size_t i = 0; i < switches.size(); ++i) {
      if (contains(broken_, i)) continue;
      for (const std::string& macro : switches[i].macros()) {
        const auto [other, added] = manifest_.macroIndex.emplace(macro, i);
        if (!added) clash(i, other->second, "the macro " + macro);
        if (!macro.empty() && contains(namespaces, macro)) {
          problems_.error(switches[i].where, strf("the macro {} would hide the namespace", macro),
                          R"(set its "macro", or the manifest's "namespace")");
        }
      }
      for (const std::string* name : {&switches[i].constant, &switches[i].enumClass}) {
        if (name->empty()) continue;
        const auto [other, added] = declared.emplace(*name, i);
        if (!added) clash(i, other->second, "the C++ name " + *name);
      }
      if (!switches[i].namesOpencl) continue;
      if (const auto keyword = openclKeywordClash(switches[i])) problems_.add(*keyword);
    }
    // Host code could not name a constant that is also a macro.
    for (size_t i = 0; i < switches.size(); ++i) {
      const auto other = manifest_.macroIndex.find(switches[i].constant);
      if (other != manifest_.macroIndex.end() && !switches[other->second].jitOnly) {
        clash(i, other->second, "the name " + other->first);
      }
    }
  }

  void check(ExpressionPtr& expression, Type wanted = Type::kBool,
             const Strings* choices = nullptr) {
    if (!expression) return;
    const Scope scope = [&](const std::string& name, Location where) {
      const size_t index = manifest_.findSwitch(name, where);
      if (contains(broken_, index)) throw ReadsBrokenSwitch();
      const Switch& spec = manifest_.switches[index];
      return Operand{index, spec.type, spec.type == Type::kEnum ? &spec.choices : nullptr};
    };
    try {
      problems_.attempt([&] { checkExpression(*expression, scope, wanted, choices); });
    } catch (const ReadsBrokenSwitch&) {
      expression->reads.clear();
    }
  }

  void check(OptionEdits& edits) {
    using Shape = OptionSpec::Shape;
    for (OptionEdit& edit : edits) {
      checkRawOptions(manifest_, edit, problems_);
      const Shape shape = specOf(edit.option).shape;
      if (shape == Shape::kArch && edit.expression) {
        // An architecture is a number or text, and str() takes both.
        Node call;
        call.kind = Node::Kind::kCall;
        call.word = "str";
        call.operands.push_back(std::move(edit.expression->root));
        edit.expression->root = std::move(call);
      }
      const Type other = shape == Shape::kNumber ? Type::kInt : Type::kString;
      check(edit.expression, shape == Shape::kBool ? Type::kBool : other);
    }
  }

  void check(std::vector<Rule>& rules) {
    for (Rule& rule : rules) {
      check(rule.when);
      check(rule.options);
    }
  }

  void checkSwitches() {
    std::vector<Switch>& switches = manifest_.switches;
    for (Switch& spec : switches) {
      check(spec.when);
      check(spec.expression, spec.type, spec.type == Type::kEnum ? &spec.choices : nullptr);
    }
    manifest_.evaluationOrder =
        dependencyOrder({switches.size(), [&](size_t i) { return switches[i].reads(); },
                         labelsOf(switches), "reads"},
                        problems_);
    // A switch derived from an unguarded switch may differ between objects too.
    const auto isUnguarded = [&](size_t index) { return !switches[index].isGuarded; };
    for (const size_t index : manifest_.evaluationOrder) {
      Switch& spec = switches[index];
      if (spec.derived && std::ranges::any_of(spec.reads(), isUnguarded)) spec.isGuarded = false;
    }
  }

  void checkConfigs() {
    std::vector<Config>& configs = manifest_.configs;
    for (Config& config : configs) {
      check(config.options);
      for (const Word& parent : config.extends) {
        if (lowered(parent.text) == kDefaultConfig) continue;
        problems_.attempt(
            [&] { config.parents.push_back(manifest_.findConfig(parent.text, parent.where)); });
      }
    }
    dependencyOrder({configs.size(), [&](size_t i) { return configs[i].parents; },
                     labelsOf(configs), "extends"},
                    problems_);
  }

  void checkTargets() {
    std::vector<Target>& targets = manifest_.targets;
    for (Target& target : targets) {
      check(target.when);
      check(target.options);
      check(target.rules);
      for (const Word& dep : target.depNames) {
        problems_.attempt([&] { addOnce(target.deps, manifest_.findTarget(dep.text, dep.where)); });
      }
      for (const Word& name : target.wholeArchiveNames)
        problems_.attempt([&] { addWholeArchive(target, name); });
    }
    manifest_.targetOrder = dependencyOrder(
        {targets.size(), [&](size_t i) { return targets[i].deps; }, labelsOf(targets), "depends on",
         [&](size_t i) { return targets[i].kind == TargetKind::kStatic; }},
        problems_);
    refuseLinkBeforeItsInputs();
  }

  void addWholeArchive(Target& target, const Word& name) {
    const size_t index = manifest_.findTarget(name.text, name.where);
    if (manifest_.targets[index].kind != TargetKind::kStatic)
      throw Error(name.where,
                  strf("{} is no static library, so it cannot be linked whole", name.text));
    addOnce(target.deps, index);
    addOnce(target.wholeArchives, index);
  }

  // The search for cycles misses a non-static target whose path back to itself runs through an
  // allowed cycle of static libraries. Such a target is ordered before one of its inputs.
  void refuseLinkBeforeItsInputs() {
    const std::vector<Target>& targets = manifest_.targets;
    std::vector<size_t> place(targets.size());
    for (size_t i = 0; i < place.size(); ++i) place[manifest_.targetOrder[i]] = i;
    // For each target, the latest place of itself or a static library that it reaches.
    std::vector<size_t> latest = place;
    for (bool changed = true; std::exchange(changed, false);) {
      for (const size_t i : manifest_.targetOrder) {
        for (const size_t dep : targets[i].deps) {
          if (targets[dep].kind != TargetKind::kStatic || latest[dep] <= latest[i]) continue;
          latest[i] = latest[dep];
          changed = true;
        }
      }
    }
    for (size_t i = 0; i < targets.size(); ++i) {
      if (targets[i].kind == TargetKind::kStatic || latest[i] == place[i]) continue;
      const Target& other = targets[manifest_.targetOrder[latest[i]]];
      problems_.error(targets[i].where,
                      strf("a cycle: {0} -> ... -> {1} -> ... -> {0}", targets[i].name, other.name),
                      "only static libraries may need each other");
    }
  }

  Manifest& manifest_;
  const std::vector<size_t>& broken_;
  Problems& problems_;
};

}  // namespace

void crossCheck(Manifest& manifest, const std::vector<size_t>& broken, Problems& problems) {
  CrossChecker(manifest, broken, problems).run();
}

}  // namespace kflags
