#include "twin_symbols.h"

#include "kflags/support/elf.h"

#include "twins/own_copies.h"
#include "twins/twin_units.h"

namespace kflags {
namespace {

std::string readableName(std::string_view symbol) {
  if (symbol.starts_with(CodeListing::kDevice)) symbol.remove_prefix(CodeListing::kDevice.size());
  return replaceAll(replaceAll(demangled(symbol), "guard variable for ", ""), "__device_stub__",
                    "");
}

// Those of the compiler and of kflags itself. nvcc's lists for the device link start with hostRef.
bool isReserved(std::string_view symbol) {
  if (symbol.starts_with(CodeListing::kDevice)) symbol.remove_prefix(CodeListing::kDevice.size());
  return symbol.starts_with("__") || symbol.starts_with("kflags_") || symbol.starts_with('.') ||
         symbol.starts_with("hostRef");
}

class TwinFinder {
 public:
  TwinFinder(const TwinSearch& search, const TargetPlan& target)
      : search_(search), plan_(search.plan), target_(target), units_(search) {
    addPart(target, target.units);
    for (const size_t archive : target.archives)
      addPart(plan_.targets[archive], plan_.targets[archive].units);
    for (const size_t index : target.libraries) {
      const TargetPlan& library = plan_.targets[index];
      if (library.binary() == Binary::kShared) addPart(library, unitsWithArchives(plan_, library));
    }
  }

  TwinVerdict run() {
    if (std::ranges::all_of(
            twins_, [&](Twin one) { return units_.valuesOf(one) == units_.valuesOf(twins_[0]); }))
      return {};
    std::string inputs;
    for (const Twin twin : twins_)
      inputs += encode(units_.keyOf(twin), contentOfLibrary(*twin.part));
    const auto key = LocalKey<std::vector<Strings>>::of("twins", inputs);
    std::optional<std::vector<Strings>> renamed = search_.store.load(key);
    if (!renamed || renamed->size() != plan_.valueSets.size()) {
      renamed = chooseRenamings();
      if (!errors_.empty()) return {std::move(errors_), {}};
      search_.store.save(key, *renamed);
    }
    TwinVerdict verdict;
    for (const Twin twin : twins_) {
      const Strings& names = (*renamed)[units_.valuesOf(twin)];
      if (names.empty() || isLoaded(*twin.part)) continue;
      const std::string suffix =
          ".kflags" + hashOf(units_.setupOf(twin).switches.headerText).hex(8);
      verdict.objects[twin.unit] =
          withOwnCopies(objectOf(twin), {names.begin(), names.end()}, suffix);
    }
    return verdict;
  }

 private:
  void addPart(const TargetPlan& part, const std::vector<size_t>& units) {
    for (const size_t unit : units) twins_.push_back({unit, &part});
  }

  [[nodiscard]] bool isLoaded(const TargetPlan& part) const {
    return &part != &target_ && part.binary() == Binary::kShared;
  }
  [[nodiscard]] Digest contentOfLibrary(const TargetPlan& part) {
    if (!isLoaded(part)) return {};
    const auto [entry, added] = libraryContents_.try_emplace(&part);
    if (added) entry->second = hashOf(readFile(search_.outputs.pathOf(part.artifacts[0])));
    return entry->second;
  }

  [[nodiscard]] std::string objectOf(Twin twin) const {
    return readFile(search_.outputs.pathOf(units_.unitOf(twin).output));
  }

  // For each set of values, the symbols of which it needs its own copies. Fills `errors_`.
  std::vector<Strings> chooseRenamings() {
    std::vector<SymbolNames> names(plan_.valueSets.size());
    for (const auto& [pair, symbols] : suspects()) {
      const auto [a, b] = pair;
      // A shared library has been linked already.
      const Twin renamed = isLoaded(*b.part) ? a : b;
      for (const std::string& symbol : units_.symbolsThatDependOnValues(a, b, symbols)) {
        if (tryRenaming(renamed, symbol, names[units_.valuesOf(renamed)])) continue;
        errors_.push_back(errorFor(a, b, symbol));
        break;
      }
    }
    std::vector<Strings> lists;
    lists.reserve(names.size());
    for (const SymbolNames& one : names) lists.emplace_back(one.begin(), one.end());
    return lists;
  }

  bool tryRenaming(Twin twin, const std::string& symbol, SymbolNames& names) {
    if (isLoaded(*twin.part) || symbol.starts_with(CodeListing::kDevice) ||
        (units_.setupOf(twin).command.gpu != nullptr && units_.ownListing(twin).isKernel(symbol)))
      return false;
    if (!names.insert(symbol).second) return true;
    const auto isDefinedWith = [&](std::string_view name, auto test) {
      return std::ranges::any_of(copies_[std::string(name)], [&](const Copy& copy) {
        return test(units_.valuesOf(copy.twin));
      });
    };
    Strings objects;
    for (const Twin other : twins_) {
      if (isLoaded(*other.part)) continue;
      const auto isOwn = [&](size_t values) { return values == units_.valuesOf(other); };
      if (isOwn(units_.valuesOf(twin))) objects.push_back(objectOf(other));
      // Neither copy is right for a caller that has a third set of values.
      if (!isDefinedWith(symbol, isOwn) && needsSymbol(objectOf(other), symbol)) return false;
    }
    return completeRenaming(objects, names, [&](std::string_view name) {
      return isDefinedWith(name, [&](size_t values) { return values != units_.valuesOf(twin); });
    });
  }

  const LibrarySymbols& symbolsOfLibrary(const TargetPlan& part) {
    if (const auto known = libraries_.find(&part); known != libraries_.end()) return known->second;
    return libraries_.try_emplace(&part, readFile(search_.outputs.pathOf(part.artifacts[0])))
        .first->second;
  }

  // A host's stub may be the same for two kernels, and only a listing has relocatable device code.
  DefinedSymbols symbolsOf(Twin twin) {
    const CompileCommand& command = units_.setupOf(twin).command;
    std::optional<DefinedSymbols> symbols = symbolsOfObject(objectOf(twin));
    if (!symbols) symbols = units_.ownListing(twin).symbols();
    if (command.gpu == nullptr) return *symbols;
    std::erase_if(*symbols,
                  [](const auto& one) { return one.first.starts_with(CodeListing::kDevice); });
    for (auto& [name, symbol] : *symbols) symbol.code.reset();
    if (!command.isRelocatable() || isLoaded(*twin.part)) return *symbols;
    for (const auto& entry : units_.ownListing(twin).symbols()) {
      if (entry.first.starts_with(CodeListing::kDevice)) symbols->insert(entry);
    }
    return *symbols;
  }

  struct Copy {
    Twin twin;
    DefinedSymbol symbol;
  };

  // Whether the callers of one copy may get the other. A strong symbol that overrides a weak one
  // is meant to.
  bool mayBeConfused(const std::string& name, const Copy& a, const Copy& b) {
    if (a.twin.part == b.twin.part || units_.valuesOf(a.twin) == units_.valuesOf(b.twin) ||
        a.symbol.isWeak != b.symbol.isWeak)
      return false;
    // The guard of an inline variable stands for the code that initialises it.
    const bool isGuard = name.starts_with("_ZGV") && !name.starts_with("_ZGVZ");
    if (a.symbol.code && a.symbol.code == b.symbol.code && !isGuard) return false;
    if (!isLoaded(*a.twin.part) && !isLoaded(*b.twin.part)) return true;
    bool isReplaceable = !a.symbol.isWeak;
    for (const Copy* copy : {&a, &b}) {
      if (!copy->symbol.isVisible) return false;
      if (!isLoaded(*copy->twin.part)) continue;
      const LibrarySymbols& library = symbolsOfLibrary(*copy->twin.part);
      if (!library.exported.contains(name)) return false;
      isReplaceable = isReplaceable || library.lookedUp.contains(name);
    }
    return isReplaceable;
  }

  // Within one part and one set of values, the first copy of a symbol stands for all.
  std::map<std::pair<Twin, Twin>, Strings> suspects() {
    std::map<std::pair<Twin, Twin>, Strings> found;
    for (const Twin twin : twins_) {
      for (const auto& [name, symbol] : symbolsOf(twin)) {
        std::vector<Copy>& earlier = copies_[name];
        const auto isSibling = [&](const Copy& one) {
          return one.twin.part == twin.part && units_.valuesOf(one.twin) == units_.valuesOf(twin);
        };
        if (isReserved(name) || std::ranges::any_of(earlier, isSibling)) continue;
        const Copy own{twin, symbol};
        for (const Copy& other : earlier) {
          if (mayBeConfused(name, other, own)) found[{other.twin, twin}].push_back(name);
        }
        earlier.push_back(own);
      }
    }
    return found;
  }

  [[nodiscard]] Diagnostic errorFor(Twin a, Twin b, const std::string& symbol) const {
    const std::vector<Setting>& first = plan_.variantOf(units_.valuesOf(a)).settings;
    const std::vector<Setting>& second = plan_.variantOf(units_.valuesOf(b)).settings;
    Strings ofFirst;
    Strings ofSecond;
    for (size_t i = 0; i < first.size(); ++i) {
      if (first[i].spec->derived || first[i].shown() == second[i].shown()) continue;
      ofFirst.push_back(joined(first[i].spec->name, '=', first[i].shown()));
      ofSecond.push_back(joined(second[i].spec->name, '=', second[i].shown()));
    }
    Diagnostic error(target_.target->where,
                     strf("{} has {} and {} has {}, but both define {}, with different code; {} "
                          "would have one of them for every caller",
                          a.part->name, join(ofFirst, ", "), b.part->name, join(ofSecond, ", "),
                          readableName(symbol), target_.name),
                     "make it static, or let its name or its namespace depend on the switch");
    return error.note({}, strf("{} has it from {}, and {} from {}", a.part->name,
                               units_.unitOf(a).source, b.part->name, units_.unitOf(b).source));
  }

  const TwinSearch& search_;
  const Plan& plan_;
  const TargetPlan& target_;
  TwinUnits units_;
  std::vector<Twin> twins_;
  std::unordered_map<std::string, std::vector<Copy>> copies_;  // By their symbol.
  std::vector<Diagnostic> errors_;
  std::map<const TargetPlan*, Digest> libraryContents_;
  std::map<const TargetPlan*, LibrarySymbols> libraries_;
};

}  // namespace

TwinVerdict separateTwins(const TwinSearch& search, const TargetPlan& target) {
  if (search.plan.valueSets.size() == 1) return {};
  return TwinFinder(search, target).run();
}

}  // namespace kflags
