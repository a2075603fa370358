#include "audited_build.h"

namespace kflags {
namespace {

std::string subjectKey(std::string_view code, const std::string& subject,
                       const DatabaseUnit* unit) {
  return strf("{} {} {}", code, subject, unit->item ? unit->target : "");
}

}  // namespace

AuditedBuild::AuditedBuild(const Database& database, const Machines& itsMachines,
                           MacroReads& macroReads, Console& console)
    : machines(itsMachines), reads(macroReads), partners(database, macroReads, console) {
  for (const DatabaseUnit& unit : database.units) {
    units.push_back(&unit);
    targets_[unit.target].push_back(&unit);
    if (hasMain(&unit)) programs_.insert(unit.target);
  }
  // A project that makes only PTX is an Application too, but it is for other programs to load.
  for (const ProjectLink& project : database.projects) {
    const auto isLinked = [](const DatabaseUnit* unit) {
      return unit->product == Product::kObject;
    };
    if (project.kind == "Application" && std::ranges::any_of(targets_[project.name], isLinked))
      programs_.insert(project.name);
  }
}

const DatabaseUnits& AuditedBuild::otherSide(const DatabaseUnit* unit) {
  const auto [entry, added] = otherSides_.try_emplace({unit->target, unit->isCuda()});
  DatabaseUnits& others = entry->second;
  if (!added) return others;
  const auto isOpposite = [&](const DatabaseUnit* other) {
    return other->isCuda() != unit->isCuda();
  };
  std::ranges::copy_if(targetOf(unit), std::back_inserter(others), isOpposite);
  if (!others.empty()) return others;
  std::ranges::copy_if(units, std::back_inserter(others), [&](const DatabaseUnit* other) {
    return isOpposite(other) &&
           !(programs_.contains(unit->target) && programs_.contains(other->target));
  });
  return others;
}

bool AuditedBuild::isReported(std::string_view code, const std::string& subject,
                              const DatabaseUnit* unit) const {
  return reported_.contains(subjectKey(code, subject, unit));
}

void AuditedBuild::silence(std::string_view code, const std::string& subject,
                           const DatabaseUnit* unit) {
  reported_.insert(subjectKey(code, subject, unit));
}

bool AuditedBuild::add(const DatabaseUnit* unit, Finding finding, const std::string& excuse,
                       std::string_view cause) {
  const std::string& code = finding.diagnostic.code;
  // Two choices for one setting may differ in several macros, or in none.
  const std::string subject =
      subjectKey(code, code == kOptionDiffers ? std::string(cause) : finding.subject, unit);
  const std::string key = strf("{} {}", subject, cause);
  if (excuse.empty()) {
    reported_.insert(subject);
    if (std::ranges::count(findings_, key, &AuditEntry::key) == 0)
      findings_.push_back({std::move(finding), key});
    return true;
  }
  finding.diagnostic.severity = Severity::kNote;
  finding.diagnostic.help = strf("this is only a note, as {}; its effect was not checked", excuse);
  notes_.try_emplace(subject, AuditEntry{std::move(finding), subject});
  return false;
}

std::vector<AuditEntry> AuditedBuild::entries() const {
  std::vector<AuditEntry> all = findings_;
  for (const auto& [subject, note] : notes_) {
    if (!reported_.contains(subject)) all.push_back(note);
  }
  return all;
}

Finding findingAt(const DatabaseUnit* unit, const std::string& code, const std::string& macro,
                  std::string message, std::string help) {
  Finding finding{
      {unit->where, std::move(message), std::move(help), Severity::kWarning}, macro, unit->file};
  finding.diagnostic.code = code;
  return finding;
}

std::string codeOf(const DatabaseUnit* unit) {
  return strf("{} code ({})", unit->isCuda() ? "CUDA" : "host", shownPath(unit->path));
}

}  // namespace kflags
