#include "kflags/import/audit.h"

#include "link_partners.h"

namespace kflags {
namespace {

using Units = std::vector<const DatabaseUnit*>;
using Weight = MacroRead::Weight;

constexpr const char* kNeverLinked = "no link of this build brings the two together";

std::string_view sideOf(const DatabaseUnit* unit) { return unit->isCuda() ? "CUDA" : "host"; }

std::optional<std::string> valueIn(const DatabaseUnit* unit, const std::string& name) {
  const auto found = unit->macros.find(name);
  if (found != unit->macros.end()) return found->second.value();
  return unit->impliedMacros.contains(name) ? std::optional<std::string>("defined") : std::nullopt;
}

Units unitsOf(const Database& database) {
  Units units;
  for (const DatabaseUnit& unit : database.units) units.push_back(&unit);
  return units;
}

class Auditor {
 public:
  Auditor(const Database& database, Console& console)
      : console_(console),
        all_(unitsOf(database)),
        reads_(all_),
        partners_(database, reads_, console) {
    for (const DatabaseUnit* unit : all_) {
      targets_[unit->target].push_back(unit);
      ++(unit->isCuda() ? result_.cudaUnits : result_.hostUnits);
      if (hasMain(unit)) programs_.insert(unit->target);
      for (const auto& [name, macro] : unit->macros) names_.insert(name);
      names_.insert(unit->impliedMacros.begin(), unit->impliedMacros.end());
    }
    const auto isMissing = [](const DatabaseUnit* unit) { return !statusOf(unit->path).isFile(); };
    if (const auto missing = std::ranges::find_if(all_, isMissing); missing != all_.end())
      warn((*missing)->where,
           "some sources, such as this one, are not here; they are taken to read every macro", "");
  }

  AuditResult run() {
    for (const DatabaseUnit* unit : all_) checkMangling(unit);
    for (const DatabaseUnit* unit : all_) {
      for (const std::string& name : names_) {
        if (!isExportMacro(name) && !reported_.contains("mangled-value " + name))
          checkMacro(unit, name);
      }
      checkStandard(unit);
    }
    for (const Diagnostic& warning : reads_.sources().warnings()) console_.report(warning);
    if (result_.cudaUnits == 0) {
      warn({}, "nothing was compared, as the database has no CUDA unit", kHelpForMissingCuda);
    } else if (result_.hostUnits == 0) {
      warn({}, "no macro was compared, as the database has only CUDA units", "");
    }
    for (auto& [key, note] : notes_) {
      if (!reported_.contains(key)) result_.notes.push_back(std::move(note));
    }
    return std::move(result_);
  }

 private:
  void warn(Location where, std::string message, std::string help) {
    console_.report({where, std::move(message), std::move(help), Severity::kWarning});
  }

  bool hasMain(const DatabaseUnit* unit) { return reads_.sources().file(unit->path).definesMain; }

  // Those of the unit's own target, if it has any; otherwise all that it may be linked with.
  const Units& otherSide(const DatabaseUnit* unit) {
    const auto [entry, added] = otherSides_.try_emplace({unit->target, unit->isCuda()});
    Units& others = entry->second;
    if (!added) return others;
    const auto isOpposite = [&](const DatabaseUnit* other) {
      return other->isCuda() != unit->isCuda();
    };
    std::ranges::copy_if(targets_[unit->target], std::back_inserter(others), isOpposite);
    if (!others.empty()) return others;
    std::ranges::copy_if(all_, std::back_inserter(others), [&](const DatabaseUnit* other) {
      return isOpposite(other) &&
             !(programs_.contains(unit->target) && programs_.contains(other->target));
    });
    return others;
  }

  // The weightiest read in a file that both have. Toolchain headers count as one such file.
  std::optional<MacroRead> sharedRead(const DatabaseUnit* unit, const DatabaseUnit* other,
                                      const std::string& name) {
    std::optional<MacroRead> best;
    for (const MacroRead& read : reads_.of(*unit, name)) {
      const auto isSame = [&](const MacroRead& theirs) { return theirs.file == read.file; };
      if ((!best || read.weight > best->weight) &&
          std::ranges::any_of(reads_.of(*other, name), isSame))
        best = read;
    }
    return best;
  }

  // A source that one target compiles with several values is a template for them.
  bool isInstantiated(const DatabaseUnit* unit, const std::string& name) {
    return std::ranges::any_of(targets_[unit->target], [&](const DatabaseUnit* other) {
      return other->path == unit->path && valueIn(other, name) != valueIn(unit, name);
    });
  }

  // As where one source makes a library for the CPU and another for the GPU.
  [[nodiscard]] bool hasTwinLike(const DatabaseUnit* unit, const DatabaseUnit* peer,
                                 const std::string& name) const {
    return !partners_.knows(unit) && std::ranges::any_of(all_, [&](const DatabaseUnit* other) {
      return other->path == unit->path && valueIn(other, name) == valueIn(peer, name);
    });
  }

  void checkMacro(const DatabaseUnit* unit, const std::string& name) {
    const Units& others = otherSide(unit);
    const std::optional<std::string> own = valueIn(unit, name);
    const auto agrees = [&](const DatabaseUnit* other) { return valueIn(other, name) == own; };
    if (reported_.contains("macro-differs " + name) || std::ranges::all_of(others, agrees) ||
        reads_.of(*unit, name).empty())
      return;
    // Units that neither read nor define the macro say nothing about it.
    Units peers = others;
    std::erase_if(peers,
                  [&](const DatabaseUnit* other) { return reads_.of(*other, name).empty(); });
    if (peers.empty())
      std::ranges::copy_if(others, std::back_inserter(peers), [&](const DatabaseUnit* other) {
        return valueIn(other, name).has_value();
      });
    const bool hasAgreeingPeer = std::ranges::any_of(peers, agrees);
    for (const DatabaseUnit* peer : peers) {
      if (agrees(peer) || !valueIn(peer, name) || (hasMain(unit) && hasMain(peer))) continue;
      const std::optional<MacroRead> shared = sharedRead(unit, peer, name);
      const bool isOneTarget = peer->target == unit->target;
      if (hasAgreeingPeer &&
          !(shared && isOneTarget && !isInstantiated(unit, name) && !isInstantiated(peer, name)))
        continue;
      const MacroRead read = shared.value_or(
          *std::ranges::max_element(reads_.of(*unit, name), {}, &MacroRead::weight));
      Finding finding = findingOf(
          "macro-differs", name, unit,
          strf("{} is {} for {} code ({}), but {} for {} code ({})", name,
               own.value_or("not defined"), sideOf(unit), shownPath(unit->path),
               valueIn(peer, name).value_or(""), sideOf(peer), shownPath(peer->path)),
          peer->macros.contains(name)
              ? "give both compilers the same definition"
              : "give both compilers the option that defines it; for nvcc, behind -Xcompiler");
      finding.diagnostic.note(
          read.where, strf("it is read in {}", read.file != nullptr ? read.file->document.name()
                                                                    : "the toolchain's headers"));
      if (add(std::move(finding), excuseFor(unit, peer, name, read, shared.has_value()))) return;
    }
  }

  // Why the difference most likely does no harm; empty if it may.
  [[nodiscard]] std::string excuseFor(const DatabaseUnit* unit, const DatabaseUnit* peer,
                                      const std::string& name, const MacroRead& read,
                                      bool isShared) const {
    const bool shapesBoth = isShared && read.weight == Weight::kLayout;
    if (read.weight == Weight::kExports) return "it only decides how symbols are exported";
    if (!peer->macros.contains(name) && !shapesBoth)
      return "no type that both sides have depends on it";
    if (peer->target != unit->target && name == "NDEBUG" && !shapesBoth)
      return "they are in different targets, and no type that both have depends on it";
    if (peer->target != unit->target && !isShared)
      return "they are in different targets, and read it in different files";
    if (!partners_.mayMeet(unit, peer)) return kNeverLinked;
    if (peer->target != unit->target && hasTwinLike(unit, peer, name))
      return "another target compiles the same source with the other side's value";
    return {};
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
      const Units& others = otherSide(unit);
      const bool hostHasIt =
          std::any_of(others.begin(), others.end(),
                      [&](const DatabaseUnit* other) { return valueIn(other, key).has_value(); });
      const bool intended = hostHasIt ? std::any_of(others.begin(), others.end(),
                                                    [&](const DatabaseUnit* other) {
                                                      return valueIn(other, key) == received;
                                                    })
                                      : macro.passage == MacroOption::Passage::kEscaped;
      if (intended && !expands) continue;
      add(findingOf("mangled-value", name, unit,
                    expands ? strf("nvcc's shell expands or runs a part of -D{}", macro.written)
                            : strf("nvcc turns -D{} into {}={}", macro.written, name, received),
                    strf("nvcc splits at commas{}; put the value in a header",
                         unit->isOnWindows ? " and drops backslashes"
                                           : ", drops backslashes and starts a shell")),
          "");
    }
  }

  void checkStandard(const DatabaseUnit* unit) {
    if (!unit->isCuda() || reported_.contains("std-differs __cplusplus")) return;
    Units others = otherSide(unit);
    std::erase_if(others,
                  [](const DatabaseUnit* other) { return other->language == Language::kC; });
    const auto agrees = [&](const DatabaseUnit* other) {
      return effectiveStandard(*other) == effectiveStandard(*unit);
    };
    if (std::ranges::any_of(others, agrees)) return;
    for (const DatabaseUnit* other : others) {
      Finding finding = findingOf(
          "std-differs", "__cplusplus", unit,
          strf("CUDA code ({}) is C++{}, but host code ({}) is C++{}", shownPath(unit->path),
               effectiveStandard(*unit), shownPath(other->path), effectiveStandard(*other)),
          "use one -std: headers that test __cplusplus can give one type two layouts");
      const SourceFile* test = reads_.standardTest(*unit, *other);
      if (test != nullptr)
        finding.diagnostic.note({}, strf("the standard is tested in {}", test->document.name()));
      const bool isKnown = statusOf(unit->path).isFile() && statusOf(other->path).isFile();
      const char* excuse = test == nullptr && isKnown
                               ? "no file that both sides have tests the standard"
                           : partners_.mayMeet(unit, other) ? ""
                                                            : kNeverLinked;
      if (add(std::move(finding), excuse)) return;
    }
  }

  static Finding findingOf(const std::string& code, const std::string& macro,
                           const DatabaseUnit* unit, std::string message, std::string help) {
    Finding finding{
        {unit->where, std::move(message), std::move(help), Severity::kWarning}, macro, unit->file};
    finding.diagnostic.code = code;
    return finding;
  }

  // With an excuse it is only a note, and this returns false.
  bool add(Finding finding, const std::string& excuse) {
    const std::string key = strf("{} {}", finding.diagnostic.code, finding.subject);
    if (excuse.empty()) {
      reported_.insert(key);
      result_.findings.push_back(std::move(finding));
      return true;
    }
    finding.diagnostic.severity = Severity::kNote;
    finding.diagnostic.help = "this is most likely harmless, as " + excuse;
    notes_.try_emplace(key, std::move(finding));
    return false;
  }

  Console& console_;
  Units all_;
  MacroReads reads_;
  LinkPartners partners_;
  std::map<std::string, Units> targets_;
  std::set<std::string> programs_;  // The targets that have a main.
  std::set<std::string> names_;
  std::map<std::pair<std::string, bool>, Units> otherSides_;
  std::set<std::string> reported_;  // Each macro is reported once.
  std::map<std::string, Finding> notes_;
  AuditResult result_;
};

}  // namespace

AuditResult auditDatabase(const std::string& path, Console& console) {
  const Database database(path, console);
  return Auditor(database, console).run();
}

}  // namespace kflags
