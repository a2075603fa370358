// One configuration of a build: which of its units are compared, and what has been found so far.
#pragma once

#include "kflags/import/audit.h"
#include "link_partners.h"
#include "machines.h"

namespace kflags {

// A finding, or a note on a difference whose effect is not known.
struct AuditEntry {
  Finding finding;
  std::string key;  // Equal for the same difference in another configuration.

  [[nodiscard]] bool isNote() const { return finding.diagnostic.severity == Severity::kNote; }
};

class AuditedBuild {
 public:
  AuditedBuild(const Database& database, const Machines& itsMachines, MacroReads& macroReads,
               Console& console);

  // Those of the unit's own target, if it has any; otherwise all that it may be linked with.
  const DatabaseUnits& otherSide(const DatabaseUnit* unit);
  [[nodiscard]] const DatabaseUnits& targetOf(const DatabaseUnit* unit) const {
    return targets_.at(unit->target);
  }
  [[nodiscard]] bool hasMain(const DatabaseUnit* unit) const {
    return reads.sources().file(unit->path).definesMain;
  }
  [[nodiscard]] std::optional<std::string> valueIn(const DatabaseUnit* unit,
                                                   const std::string& name) const {
    return valueAmong(reads.valuesOf(*unit), name);
  }

  // A subject is reported once for a compile database, and once for each Visual Studio project.
  [[nodiscard]] bool isReported(std::string_view code, const std::string& subject,
                                const DatabaseUnit* unit) const;
  void silence(std::string_view code, const std::string& subject, const DatabaseUnit* unit);

  // With an excuse, which says why the evidence is too weak for a finding, it is only a note, and
  // this returns false. An excuse states what was seen, and never that the difference has no
  // effect. `cause` keeps findings of one subject apart.
  bool add(const DatabaseUnit* unit, Finding finding, const std::string& excuse,
           std::string_view cause = {});

  // The findings, and then the notes on subjects that have no finding.
  [[nodiscard]] std::vector<AuditEntry> entries() const;

  DatabaseUnits units;
  const Machines& machines;
  MacroReads& reads;
  LinkPartners partners;

 private:
  std::map<std::string, DatabaseUnits> targets_;
  std::set<std::string> programs_;  // The targets that have a main.
  std::map<std::pair<std::string, bool>, DatabaseUnits> otherSides_;
  std::set<std::string> reported_;
  std::vector<AuditEntry> findings_;
  std::map<std::string, AuditEntry> notes_;
};

inline constexpr const char* kMacroDiffers = "macro-differs";
inline constexpr const char* kOptionDiffers = "option-differs";
inline constexpr const char* kMangledValue = "mangled-value";
inline constexpr const char* kNeverLinked = "no link of this build brings the two together";
inline constexpr const char* kNoMemberSeen =
    "no header of both was seen to test it around a member or a type alias";
inline constexpr const char* kReadInDifferentFiles =
    "they are in different targets, and were not seen to read it in the same file";

Finding findingAt(const DatabaseUnit* unit, const std::string& code, const std::string& macro,
                  std::string message, std::string help);

// "host code (src/main.cpp)"
std::string codeOf(const DatabaseUnit* unit);

// The checks, in the order in which they have to run: each skips what an earlier one has explained.
void checkMangling(AuditedBuild& build);
void checkAbiOptions(AuditedBuild& build);
void checkLostDefinitions(AuditedBuild& build);
void checkMacros(AuditedBuild& build);
void checkMachines(AuditedBuild& build);
void checkForcedHeaders(AuditedBuild& build);
void checkStandards(AuditedBuild& build);

}  // namespace kflags
