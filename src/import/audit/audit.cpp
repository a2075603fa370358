// Runs the checks on each configuration of a build, and says what they have in common once.
#include "audited_build.h"

namespace kflags {
namespace {

std::string listedInWords(Strings names) {
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : strf("{} and {}", join(names, ", "), last);
}

// One difference, in all the configurations that have it.
class MergedFinding {
 public:
  explicit MergedFinding(AuditEntry entry) : entry_(std::move(entry)) {}

  [[nodiscard]] bool isLike(const AuditEntry& other) const {
    return entry_.key == other.key && entry_.isNote() == other.isNote();
  }

  void add(const AuditEntry& entry, const std::string& configuration) {
    if (configuration.empty()) return;
    entry_.finding.configurations.push_back(configuration);
    hasOneHelp_ = hasOneHelp_ && entry.finding.diagnostic.help == entry_.finding.diagnostic.help;
    const std::string& message = entry.finding.diagnostic.message;
    const auto known = std::ranges::find(wordings_, message, &Wording::message);
    (known != wordings_.end() ? *known : wordings_.emplace_back(Wording{message}))
        .configurations.push_back(configuration);
  }

  void addTo(AuditResult& result) const {
    Finding finding = entry_.finding;
    for (size_t i = 0; i < wordings_.size(); ++i) {
      const std::string names = listedInWords(wordings_[i].configurations);
      if (i == 0) {
        finding.diagnostic.message += ", in " + names;
      } else {
        finding.diagnostic.note({}, strf("in {}, {}", names, wordings_[i].message));
      }
    }
    if (!hasOneHelp_ && !entry_.isNote())
      finding.diagnostic.help += "; the other configurations need their own values";
    (entry_.isNote() ? result.notes : result.findings).push_back(std::move(finding));
  }

 private:
  // Configurations may differ in the values, or in the file that shows the difference.
  struct Wording {
    std::string message;
    Strings configurations = {};
  };

  AuditEntry entry_;
  std::vector<Wording> wordings_;
  bool hasOneHelp_ = true;
};

// A unit counts once, however many configurations have it.
void countUnits(const std::vector<Database>& databases, AuditResult& result) {
  std::set<std::pair<std::string, std::string>> items;
  for (const Database& database : databases) {
    if (!database.configuration.empty()) result.configurations.push_back(database.configuration);
    for (const DatabaseUnit& unit : database.units) {
      if (!unit.item || items.emplace(unit.target + unit.item->type, unit.path).second)
        ++(unit.isCuda() ? result.cudaUnits : result.hostUnits);
    }
  }
}

void warnOfGaps(const DatabaseUnits& units, const AuditResult& result, Console& console) {
  const auto warn = [&](Location where, const char* message, const char* help) {
    console.report({where, message, help, Severity::kWarning});
  };
  const auto isMissing = [](const DatabaseUnit* unit) { return !statusOf(unit->path).isFile(); };
  if (const auto missing = std::ranges::find_if(units, isMissing); missing != units.end())
    warn((*missing)->where,
         (*missing)->item && !(*missing)->isCuda()
             ? "some sources, such as this one, are not here, so what they read is not known"
             : "some sources, such as this one, are not here; they are taken to read every macro",
         "");
  const bool isProject = !result.configurations.empty();
  if (result.cudaUnits == 0 && isProject) {
    warn({}, "nothing was compared, as no project has a CUDA item", "");
  } else if (result.cudaUnits == 0) {
    warn({}, "nothing was compared, as the database has no CUDA unit", kHelpForMissingCuda);
  } else if (result.hostUnits == 0 && !isProject) {
    warn({}, "no macro was compared, as the database has only CUDA units", "");
  }
}

std::string helpToCompareLayouts(const std::string& path, const DatabaseUnits& units) {
  const bool isForCl =
      std::ranges::all_of(units, [](const DatabaseUnit* unit) { return takesMsvcOptions(*unit); });
  return "This audit covers definitions and options, so a type may still have two layouts. " +
         (isForCl
              ? std::string("kflags cannot read the layouts of cl.exe.")
              : strf("To compare layouts, run `kflags audit --layouts {}`.", commandLine({path})));
}

}  // namespace

AuditResult auditBuilds(const std::string& path, Console& console) {
  std::vector<Database> databases;
  for (const std::string& build : buildsIn(path)) databases.emplace_back(build, console);
  DatabaseUnits units;
  for (const Database& database : databases) {
    for (const DatabaseUnit& unit : database.units) units.push_back(&unit);
  }
  AuditResult result;
  countUnits(databases, result);
  result.help = helpToCompareLayouts(path, units);
  warnOfGaps(units, result, console);

  std::map<const Database*, Machines> machines;
  for (Database& database : databases) machines.try_emplace(&database, database.units);
  MacroReads reads(units);
  std::vector<MergedFinding> merged;
  for (const Database& database : databases) {
    AuditedBuild build(database, machines.at(&database), reads, console);
    for (const auto check : {checkMangling, checkAbiOptions, checkLostDefinitions, checkMacros,
                             checkMachines, checkForcedHeaders, checkStandards})
      check(build);
    for (const AuditEntry& entry : build.entries()) {
      const auto known =
          std::ranges::find_if(merged, [&](const MergedFinding& one) { return one.isLike(entry); });
      (known != merged.end() ? *known : merged.emplace_back(entry))
          .add(entry, database.configuration);
    }
  }
  for (const Diagnostic& warning : reads.sources().warnings()) console.report(warning);
  for (const MergedFinding& one : merged) one.addTo(result);
  return result;
}

}  // namespace kflags
