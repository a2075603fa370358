// Finds the macros on which host and CUDA units disagree.
#include "audited_build.h"
#include "project_properties.h"
#include "read_verdicts.h"

namespace kflags {
namespace {

class MacroCheck {
 public:
  MacroCheck(AuditedBuild& build, const DatabaseUnit* unit, const std::string& name)
      : build_(build), reads_(build.reads), unit_(unit), name_(name), own_(valueIn(unit)) {}

  void run() {
    const DatabaseUnits& others = build_.otherSide(unit_);
    const auto agrees = [&](const DatabaseUnit* other) { return valueIn(other) == own_; };
    if (std::ranges::all_of(others, agrees) || !isReader(unit_)) return;
    // A project's missing host sources are mostly generated, or another library's.
    if (unit_->item && !unit_->isCuda() && !own_ && !statusOf(unit_->path).isFile()) return;
    // Units that neither read nor define the macro say nothing about it.
    DatabaseUnits peers = others;
    std::erase_if(peers, [&](const DatabaseUnit* other) { return !isReader(other); });
    if (peers.empty())
      std::ranges::copy_if(others, std::back_inserter(peers),
                           [&](const DatabaseUnit* other) { return valueIn(other).has_value(); });
    hasAgreeingPeer_ = std::ranges::any_of(peers, agrees);
    for (const DatabaseUnit* peer : peers) {
      if (agrees(peer) || !valueIn(peer) || (build_.hasMain(unit_) && build_.hasMain(peer)))
        continue;
      if (compareWith(peer)) return;
    }
  }

 private:
  [[nodiscard]] std::optional<std::string> valueIn(const DatabaseUnit* unit) const {
    return build_.valueIn(unit, name_);
  }
  bool isReader(const DatabaseUnit* unit) { return !reads_.of(*unit, name_).empty(); }

  // A source that one target compiles with several values is a template for them.
  [[nodiscard]] bool isInstantiated(const DatabaseUnit* unit) const {
    return std::ranges::any_of(build_.targetOf(unit), [&](const DatabaseUnit* other) {
      return other->path == unit->path && valueIn(other) != valueIn(unit);
    });
  }

  // As where one source makes a library for the CPU and another for the GPU.
  [[nodiscard]] bool hasTwinLike(const DatabaseUnit* peer) const {
    return !build_.partners.knows(unit_) &&
           std::ranges::any_of(build_.units, [&](const DatabaseUnit* other) {
             return other->path == unit_->path && valueIn(other) == valueIn(peer);
           });
  }

  // True if that gives a finding.
  bool compareWith(const DatabaseUnit* peer) {
    // checkMachines reports these, wherever a compiler has listed its macros.
    if (isTabledMachineMacro(name_) && !peer->macros.contains(name_) &&
        !build_.machines.goesByTable(unit_, peer))
      return false;
    const std::vector<MacroRead> changed = reads_.changedBy(*unit_, reads_.valuesOf(*peer), name_);
    if (changed.empty()) return false;
    // The toolchain's headers count as one file that both have.
    std::vector<MacroRead> shared = changed;
    std::erase_if(shared, [&](const MacroRead& read) {
      return std::ranges::count(reads_.of(*peer, name_), read.file, &MacroRead::file) == 0;
    });
    if (hasAgreeingPeer_ && (shared.empty() || peer->target != unit_->target ||
                             isInstantiated(unit_) || isInstantiated(peer)))
      return false;
    const std::string theirs = valueIn(peer).value_or("");
    const auto [read, excuse] =
        judgeReads(reads_, *unit_, name_, theirs, shared.empty() ? changed : shared);
    Finding finding =
        findingAt(unit_, kMacroDiffers, name_,
                  strf("{} is {} for {}, but {} for {}", name_, own_.value_or("not defined"),
                       codeOf(unit_), theirs, codeOf(peer)),
                  helpFor(peer));
    showRead(finding.diagnostic, *unit_, read);
    return build_.add(unit_, std::move(finding),
                      excuse.empty() ? excuseFor(peer, read, !shared.empty()) : excuse);
  }

  [[nodiscard]] std::string helpFor(const DatabaseUnit* peer) const {
    if (!peer->macros.contains(name_))
      return "give both compilers the option that defines it; for nvcc, behind " +
             std::string(unit_->item ? "-Xcompiler in AdditionalOptions" : "-Xcompiler");
    return unit_->item ? helpToDefine(*unit_, *peer, name_)
                       : "give both compilers the same definition";
  }

  // Why the difference is not enough for a finding; empty if it is.
  std::string excuseFor(const DatabaseUnit* peer, const MacroRead& read, bool isShared) {
    const bool shapesBoth = isShared && read.weight == MacroRead::Weight::kLayout;
    const bool isOneTarget = peer->target == unit_->target;
    if (!peer->macros.contains(name_) && !shapesBoth) return kNoMemberSeen;
    if (read.file == nullptr && isOneOf(name_, "_DEBUG _DLL") &&
        !(reads_.mayUseCxxLibrary(*unit_) && reads_.mayUseCxxLibrary(*peer)))
      return "the host code was not seen to include a header of the C++ library";
    if (!isOneTarget && name_ == "NDEBUG" && !shapesBoth)
      return strf("they are in different targets, and {}", kNoMemberSeen);
    if (!isOneTarget && !isShared) return kReadInDifferentFiles;
    if (!build_.partners.mayMeet(unit_, peer)) return kNeverLinked;
    if (!isOneTarget && hasTwinLike(peer))
      return "another target compiles the same source with the other side's value";
    return {};
  }

  AuditedBuild& build_;
  MacroReads& reads_;
  const DatabaseUnit* unit_;
  const std::string& name_;
  std::optional<std::string> own_;
  bool hasAgreeingPeer_ = false;
};

}  // namespace

void checkMacros(AuditedBuild& build) {
  std::set<std::string> names;
  for (const DatabaseUnit* unit : build.units) {
    for (const auto& [name, value] : build.reads.valuesOf(*unit)) names.insert(name);
  }
  for (const DatabaseUnit* unit : build.units) {
    for (const std::string& name : names) {
      if (!isExportMacro(name) && !build.isReported(kMangledValue, name, unit) &&
          !build.isReported(kMacroDiffers, name, unit))
        MacroCheck(build, unit, name).run();
    }
  }
}

}  // namespace kflags
