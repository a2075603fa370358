#include "kflags/import/audit.h"

#include <set>

#include "database.h"
#include "kflags/scan/source_index.h"

namespace kflags {
namespace {

using Units = std::vector<const DatabaseUnit*>;

bool isCuda(const DatabaseUnit* unit) { return unit->language == Language::kCuda; }
std::string_view sideOf(const DatabaseUnit* unit) { return isCuda(unit) ? "CUDA" : "host"; }

std::optional<std::string> valueIn(const DatabaseUnit* unit, const std::string& name) {
  const auto found = unit->macros.find(name);
  return found != unit->macros.end() ? std::optional(found->second.value()) : std::nullopt;
}

class Auditor {
 public:
  Auditor(const Database& database, Console& console) : console_(console) {
    for (const DatabaseUnit& unit : database.units) {
      all_.push_back(&unit);
      targets_[unit.target].push_back(&unit);
    }
    const auto isMissing = [](const DatabaseUnit* unit) { return !statusOf(unit->path).isFile(); };
    if (const auto missing = std::find_if(all_.begin(), all_.end(), isMissing);
        missing != all_.end()) {
      console.report(
          {(*missing)->where,
           "some sources, such as this one, are not here; they are taken to read every macro", "",
           Severity::kWarning});
    }
  }

  std::vector<Finding> run() {
    for (const DatabaseUnit* unit : all_) checkMangling(unit);
    for (const DatabaseUnit* unit : all_) {
      const Units others = otherSide(unit);
      std::set<std::string> names;
      for (const DatabaseUnit* other : others) {
        for (const auto& [name, macro] : other->macros) names.insert(name);
      }
      for (const std::string& name : names) {
        if (!isExportMacro(name) && !reported_.contains("mangled-value " + name))
          checkMacro(unit, others, name);
      }
      checkStandard(unit, others);
    }
    for (const Diagnostic& warning : sources_.warnings()) console_.report(warning);
    return std::move(findings_);
  }

 private:
  // Those of the unit's own target, if it has any; otherwise those of the whole project.
  Units otherSide(const DatabaseUnit* unit) {
    const auto opposite = [&](Units units) {
      std::erase_if(units,
                    [&](const DatabaseUnit* other) { return isCuda(other) == isCuda(unit); });
      return units;
    };
    const Units own = opposite(targets_[unit->target]);
    return own.empty() ? opposite(all_) : own;
  }

  const std::vector<const SourceFile*>& filesOf(const DatabaseUnit* unit) {
    const auto [entry, added] = files_.try_emplace(unit);
    if (!added) return entry->second;
    Strings folders = unit->includeFolders;
    extend(folders, unit->systemFolders);
    std::erase_if(folders, isToolkitFolder);
    Strings roots = unit->forcedIncludes;
    roots.insert(roots.begin(), unit->path);
    return entry->second = sources_.withHeaders(roots, folders);
  }

  // Where the unit names the macro; for one that toolchain headers read, the unit itself.
  const SourceFile* readerOf(const DatabaseUnit* unit, const std::string& name) {
    const std::vector<const SourceFile*>& files = filesOf(unit);
    for (const SourceFile* file : files) {
      if (file->mentions(name) || (name == "NDEBUG" && file->mentions("assert"))) return file;
    }
    const bool toolchainReadsIt = name.starts_with("_GLIBCXX_") || name == "_FILE_OFFSET_BITS" ||
                                  name == "_ITERATOR_DEBUG_LEVEL" ||
                                  (name == "CUDA_API_PER_THREAD_DEFAULT_STREAM" && isCuda(unit));
    return toolchainReadsIt || !statusOf(unit->path).isFile() ? files[0] : nullptr;
  }

  void checkMacro(const DatabaseUnit* unit, const Units& others, const std::string& name) {
    const std::optional<std::string> own = valueIn(unit, name);
    const auto agrees = [&](const DatabaseUnit* other) { return valueIn(other, name) == own; };
    if (reported_.contains("macro-differs " + name) ||
        std::all_of(others.begin(), others.end(), agrees))
      return;
    const SourceFile* reader = readerOf(unit, name);
    if (reader == nullptr) return;
    // Units that neither read nor define the macro say nothing about it.
    Units peers = others;
    std::erase_if(peers,
                  [&](const DatabaseUnit* other) { return readerOf(other, name) == nullptr; });
    if (peers.empty()) {
      peers = others;
      std::erase_if(peers, [&](const DatabaseUnit* other) { return !valueIn(other, name); });
    }
    const auto definer = std::find_if(peers.begin(), peers.end(), [&](const DatabaseUnit* other) {
      return valueIn(other, name).has_value();
    });
    if (definer == peers.end() || std::any_of(peers.begin(), peers.end(), agrees)) return;
    add("macro-differs", name, unit,
        strf("{} is {} for {} code ({}), but {} for {} code ({})", name,
             own.value_or("not defined"), sideOf(unit), shownPath(unit->path),
             valueIn(*definer, name).value_or(""), sideOf(*definer), shownPath((*definer)->path)),
        "give both compilers the same definition")
        .note({}, strf("it is read in {}", reader->document.name()));
  }

  void checkMangling(const DatabaseUnit* unit) {
    for (const auto& [name, macro] : unit->macros) {
      if (macro.passage == MacroOption::Passage::kIntact ||
          reported_.contains("mangled-value " + name))
        continue;
      // Escapes that are there on purpose give the host's value, or protect a comma or a dollar.
      const bool expands = macro.passage == MacroOption::Passage::kExpanded;
      const std::string& key = name;
      const std::string received = macro.value();
      const Units others = otherSide(unit);
      const bool hostHasIt =
          std::any_of(others.begin(), others.end(),
                      [&](const DatabaseUnit* other) { return valueIn(other, key).has_value(); });
      const bool intended = hostHasIt ? std::any_of(others.begin(), others.end(),
                                                    [&](const DatabaseUnit* other) {
                                                      return valueIn(other, key) == received;
                                                    })
                                      : macro.passage == MacroOption::Passage::kEscaped;
      if (intended && !expands) continue;
      add("mangled-value", name, unit,
          expands ? strf("nvcc's shell expands or runs a part of -D{}", macro.written)
                  : strf("nvcc turns -D{} into {}={}", macro.written, name, received),
          strf("nvcc splits at commas{}; put the value in a header",
               unit->isOnWindows ? " and drops backslashes"
                                 : ", drops backslashes and starts a shell"));
    }
  }

  void checkStandard(const DatabaseUnit* unit, Units others) {
    // Current versions of GCC, clang and nvcc default to C++17.
    const auto standardOf = [](const DatabaseUnit* one) {
      return one->standard.empty() ? "17" : one->standard;
    };
    std::erase_if(others,
                  [](const DatabaseUnit* other) { return other->language == Language::kC; });
    const auto agrees = [&](const DatabaseUnit* other) {
      return standardOf(other) == standardOf(unit);
    };
    if (!isCuda(unit) || others.empty() || reported_.contains("std-differs ") ||
        std::any_of(others.begin(), others.end(), agrees))
      return;
    add("std-differs", "", unit,
        strf("CUDA code ({}) is C++{}, but host code ({}) is C++{}", shownPath(unit->path),
             standardOf(unit), shownPath(others[0]->path), standardOf(others[0])),
        "use one -std: headers that test __cplusplus can give one type two layouts");
    findings_.back().subject = "__cplusplus";
  }

  Diagnostic& add(const std::string& code, const std::string& macro, const DatabaseUnit* unit,
                  std::string message, std::string help) {
    reported_.insert(strf("{} {}", code, macro));
    findings_.push_back({{unit->where, std::move(message), std::move(help), Severity::kWarning},
                         macro,
                         unit->file});
    findings_.back().diagnostic.code = code;
    return findings_.back().diagnostic;
  }

  Console& console_;
  Units all_;
  std::map<std::string, Units> targets_;
  SourceIndex sources_;
  std::map<const DatabaseUnit*, std::vector<const SourceFile*>> files_;
  std::set<std::string> reported_;  // Each macro is reported once.
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> auditDatabase(const std::string& path, Console& console) {
  const Database database(path, console);
  return Auditor(database, console).run();
}

}  // namespace kflags
