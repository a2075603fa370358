#include "units/option_cases.h"

namespace kflags {
namespace {

constexpr size_t kMostOptionCases = 1024;

bool mayReachPreprocessor(const OptionEdit& edit) {
  using enum Option;
  return !contains(std::array{kDebug, kLineInfo, kMaxRegisters, kCudart, kLto, kLibDirs, kLibs,
                              kLink, kLinkPrivate, kDeviceLink},
                   edit.option);
}

// Whether what the edit does to macros and folders is the same beside any other such edit.
bool onlyAdds(const OptionEdit& edit) {
  const auto overridesOthers = [](const OptionItem& item) {
    const std::string_view word = item.text;
    return has(word, "${") ||
           startsWithAny(
               word.starts_with("-Xcompiler=") ? word.substr(word.find('=') + 1) : word,
               "-O -U -m -x -fno- -std --std -ansi -include --pre-include -imacros -nostd "
               "--sysroot -arch -code -gencode --gen --gpu- --offload -ccbin /");
  };
  return !mayReachPreprocessor(edit) || (edit.action == OptionEdit::Action::kSet &&
                                         specOf(edit.option).shape == OptionSpec::Shape::kList &&
                                         (edit.option == Option::kIncludeDirs ||
                                          std::ranges::none_of(edit.items, overridesOthers)));
}

// One way in which the rules that do more than add, and the options' expressions, may come out.
struct OptionChoice {
  Formula when = always();
  std::set<const Rule*> rules = {};
  std::map<const Expression*, Value> computed = {};
};

class OptionCaseFinder {
 public:
  OptionCaseFinder(const ListedSource& source, const SwitchSlots& slots, Comparisons& comparisons)
      : source_(source), slots_(slots) {
    for (const Rule* rule : source.rules) {
      if (std::ranges::none_of(rule->options, mayReachPreprocessor)) continue;
      const Formula when = comparisons.truthOf(rule->when, source.valueSet);
      if (!when.isTrue() && std::ranges::all_of(rule->options, onlyAdds)) {
        additions_.push_back({rule, when});
        continue;
      }
      split([&](OptionChoice choice, std::vector<OptionChoice>& out) {
        out.emplace_back(choice).when &= !when;
        choice.when &= when;
        out.emplace_back(std::move(choice)).rules.insert(rule);
      });
    }
    for (const OptionEdits* layer :
         optionLayers(slots.given.variant, source.target, source.rules)) {
      for (const OptionEdit& edit : *layer) {
        if (edit.expression && mayReachPreprocessor(edit)) splitByValue(*edit.expression);
      }
    }
  }

  [[nodiscard]] std::vector<OptionCase> cases() const {
    std::vector<OptionCase> all;
    for (const OptionChoice& choice : choices_) all.push_back(caseOf(choice));
    return all;
  }

 private:
  void split(const std::function<void(OptionChoice, std::vector<OptionChoice>&)>& addParts) {
    std::vector<OptionChoice> parts;
    for (OptionChoice& choice : choices_) addParts(std::move(choice), parts);
    std::erase_if(parts, [](const OptionChoice& part) { return part.when.isFalse(); });
    if (parts.size() > kMostOptionCases) throw TooHard();
    choices_ = std::move(parts);
  }

  void splitByValue(const Expression& expression) {
    const Outcomes outcomes = outcomesOf(expression.root, slots_.readerOf(source_.valueSet));
    split([&](const OptionChoice& choice, std::vector<OptionChoice>& out) {
      // Where the expression is an error, its rule may still be off.
      out.emplace_back(choice).when &= !outcomes.extent();
      for (const auto& [value, when] : outcomes) {
        out.emplace_back(choice).when &= when;
        if (value) out.back().computed[&expression] = *value;
      }
    });
  }

  [[nodiscard]] Options optionsOf(const OptionChoice& choice,
                                  std::span<const Case<const Rule*>> added) const {
    std::vector<const Rule*> rules = source_.rules;
    std::erase_if(rules, [&](const Rule* rule) {
      return !choice.rules.contains(rule) &&
             std::ranges::count(added, rule, &Case<const Rule*>::value) == 0;
    });
    const Variant& variant = slots_.given.variant;
    Options options;
    for (const OptionEdits* layer : optionLayers(variant, source_.target, rules)) {
      for (const OptionEdit& edit : *layer) {
        const auto computed = choice.computed.find(edit.expression.get());
        if (!mayReachPreprocessor(edit) || (edit.expression && computed == choice.computed.end()))
          continue;
        // unsetVariablesOf, or else a compile, reports what is wrong.
        const Value value = edit.expression ? computed->second : Value();
        Problems().attempt([&] { applyEdit(edit, value, variant.environment, options); });
      }
    }
    return options;
  }

  [[nodiscard]] OptionCase caseOf(const OptionChoice& choice) const {
    OptionCase result{choice.when, optionsOf(choice, {}), {}, {}};
    result.options.reset(Option::kIncludeDirs);
    std::map<std::pair<const Document*, uint32_t>, Formula> addedFolders;
    for (const Case<const Rule*>& addition : additions_) {
      Options options = optionsOf(choice, {&addition, 1});
      options.reset(Option::kIncludeDirs);
      result.additions.push_back({addition.when, std::move(options)});
      for (const OptionEdit& edit : addition.value->options) {
        for (const OptionItem& item : edit.items)
          addedFolders[{item.where.document, item.where.offset}] = addition.when;
      }
    }
    const Options withAll = optionsOf(choice, additions_);
    for (const OptionItem& folder : withAll[Option::kIncludeDirs]) {
      const auto added = addedFolders.find({folder.where.document, folder.where.offset});
      result.includeFolders.push_back(
          {folder, added == addedFolders.end() ? always() : added->second});
    }
    return result;
  }

  const ListedSource& source_;
  const SwitchSlots& slots_;
  std::vector<OptionChoice> choices_ = {OptionChoice()};
  std::vector<Case<const Rule*>> additions_;
};

}  // namespace

std::vector<OptionCase> optionCasesOf(const ListedSource& source, const SwitchSlots& slots,
                                      Comparisons& comparisons) {
  return OptionCaseFinder(source, slots, comparisons).cases();
}

std::vector<Case<Diagnostic>> unsetVariablesOf(const ListedSource& source, const SwitchSlots& slots,
                                               Comparisons& comparisons) {
  const Variant& variant = slots.given.variant;
  const Site site{variant.environment, "", ""};
  std::vector<Case<Diagnostic>> failures;
  const auto expand = [&](const OptionEdits& edits, const ExpressionPtr& when) {
    try {
      for (const OptionEdit& edit : edits) {
        const auto items = expandedItems(specOf(edit.option), edit.items, variant.environment);
        if (edit.option == Option::kIncludeDirs || contains(kHostLinkOptions, edit.option))
          static_cast<void>(site.texts(items));
      }
    } catch (const Error& failure) {
      failures.push_back({failure.diagnostics()[0], comparisons.truthOf(when, source.valueSet)});
    }
  };
  for (const OptionEdits* layer : optionLayers(variant, source.target, {})) expand(*layer, nullptr);
  for (const Rule* rule : source.rules) expand(rule->options, rule->when);
  return failures;
}

OptionCase includeFoldersOf(const ListedSource& source, const SwitchSlots& slots,
                            Comparisons& comparisons, Vocabulary& words) {
  OptionCase result{always(), {}, {}, {}};
  const auto take = [&](const OptionEdits& edits, const std::function<Formula()>& when) {
    for (const OptionEdit& edit : edits) {
      if (edit.option != Option::kIncludeDirs || edit.action != OptionEdit::Action::kSet) continue;
      for (const OptionItem& item : edit.items) result.includeFolders.push_back({item, when()});
    }
  };
  take(slots.manifest.options, always);
  if (source.target != nullptr) take(source.target->options, always);
  for (const Config& config : slots.manifest.configs) {
    const std::string test = "the configuration " + config.name;
    take(config.options, [&] { return words.unknown(test, test, test); });
  }
  for (const Rule* rule : source.rules)
    take(rule->options, [&] { return comparisons.truthOf(rule->when, source.valueSet); });
  take(slots.given.variant.optionOverrides, always);
  return result;
}

}  // namespace kflags
