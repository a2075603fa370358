// Finds the host and CUDA units that are compiled for different processors. One option defines
// dozens of macros, so they are reported together.
#include "audited_build.h"
#include "kflags/support/listing.h"
#include "read_verdicts.h"
#include "type_shapes.h"

namespace kflags {
namespace {

// The macros of two known machines, and those in which their options make them differ.
struct MachineDifference {
  MachineDifference(const Machine& ownMachine, const Machine& theirMachine, AuditedBuild& build)
      // Without options, a unit is taken to have the defaults of the other's compiler.
      : own(ownMachine.options.empty() ? theirMachine.plainMacros : ownMachine.macros),
        theirs(theirMachine.options.empty() ? ownMachine.plainMacros : theirMachine.macros) {
    std::set<std::string> differing;
    for (const Machine* machine : {&ownMachine, &theirMachine}) {
      for (const MacroValues* values : {&machine->macros, &machine->plainMacros}) {
        for (const auto& [name, value] : *values) {
          if (valueAmong(machine->macros, name) != valueAmong(machine->plainMacros, name) &&
              valueAmong(own, name) != valueAmong(theirs, name) && !build.machines.isStated(name))
            differing.insert(name);
        }
      }
    }
    names.assign(differing.begin(), differing.end());
    // __AVX__ is the one that users know.
    std::ranges::stable_sort(names, {}, [](const std::string& name) { return name != "__AVX__"; });
    std::ranges::copy_if(names, std::back_inserter(mentioned), [&](const std::string& name) {
      return std::ranges::any_of(build.reads.files(),
                                 [&](const SourceFile* file) { return file->mentions(name); });
    });
  }

  // The unit's macros, but with the other side's values for these names.
  [[nodiscard]] MacroValues ownWith(const Strings& taken) const {
    MacroValues values = own;
    for (const std::string& name : taken) {
      values.erase(name);
      if (theirs.contains(name)) values[name] = theirs.at(name);
    }
    return values;
  }

  const MacroValues& own;
  const MacroValues& theirs;
  Strings names;
  Strings mentioned;  // By any file of the build.
};

struct NamedRead {
  std::string name;
  MacroRead read;
};

class MachineCheck {
 public:
  explicit MachineCheck(AuditedBuild& build) : build_(build) {}

  void run() {
    for (const DatabaseUnit* unit : build_.units) {
      // In the order of the database, which that of the machines' addresses is not.
      std::vector<DatabaseUnits> groups;
      std::map<const Machine*, size_t> places;
      for (const DatabaseUnit* peer : build_.otherSide(unit)) {
        if (machineOf(peer).options == machineOf(unit).options ||
            (build_.hasMain(unit) && build_.hasMain(peer)))
          continue;
        const auto [place, isNew] = places.try_emplace(&machineOf(peer), groups.size());
        (isNew ? groups.emplace_back() : groups[place->second]).push_back(peer);
      }
      for (const DatabaseUnits& peers : groups) compare(unit, peers);
    }
    if (note_ && reported_.empty()) build_.add(note_->unit, note_->finding, note_->excuse);
  }

 private:
  // How much speaks for a difference, from the least to the most.
  enum class Evidence { kOptions, kSharedRead, kShapes };
  struct Note {
    Evidence evidence;
    const DatabaseUnit* unit;
    Finding finding;
    std::string excuse;
  };

  [[nodiscard]] const Machine& machineOf(const DatabaseUnit* unit) const {
    return build_.machines.of(unit);
  }

  [[nodiscard]] std::string shownOptions(const DatabaseUnit* unit, const DatabaseUnit* peer) const {
    const auto shown = [&](const DatabaseUnit* one) {
      const Strings& options = machineOf(one).options;
      return strf("{} has {}", codeOf(one),
                  options.empty() ? "no option for the processor" : join(options, " "));
    };
    return strf("{}, but {}", shown(unit), shown(peer));
  }

  // All `peers` have one machine.
  void compare(const DatabaseUnit* unit, const DatabaseUnits& peers) {
    const auto mayMeet = [&](const DatabaseUnit* peer) {
      return build_.partners.mayMeet(unit, peer);
    };
    const auto partner = std::ranges::find_if(peers, mayMeet);
    if (!build_.machines.areKnown(unit, peers[0])) {
      if (partner != peers.end()) noteUnknown(unit, *partner);
      return;
    }
    const Machine& own = machineOf(unit);
    const Machine& theirs = machineOf(peers[0]);
    const std::set<const Machine*> pair = {&own, &theirs};
    const MachineDifference& gap =
        gaps_.try_emplace({&own, &theirs}, own, theirs, build_).first->second;
    if (gap.names.empty() || reported_.contains(pair)) return;
    const std::vector<NamedRead> reads = readsOf(unit, gap);
    std::set<const SourceFile*> judged;
    for (const NamedRead& one : reads) {
      if (judged.insert(one.read.file).second && judgeFile(unit, peers, gap, one)) {
        reported_.insert(pair);
        return;
      }
    }
    if (partner == peers.end() || (note_ && note_->evidence >= Evidence::kSharedRead)) return;
    keep(Evidence::kOptions, unit, *partner, gap, {gap.names[0], {}},
         "no header of both was seen to read these macros, though one of the system's may");
    for (const NamedRead& one : reads) {
      const auto peer = std::ranges::find_if(
          peers, [&](const DatabaseUnit* other) { return hasRead(other, one) && mayMeet(other); });
      if (peer != peers.end())
        keep(
            Evidence::kSharedRead, unit, *peer, gap, one,
            "kflags saw no type change within that header, and does not follow the macros further");
    }
  }

  // Whether the unit reads that macro in that file.
  bool hasRead(const DatabaseUnit* unit, const NamedRead& one) {
    return std::ranges::count(build_.reads.of(*unit, one.name), one.read.file, &MacroRead::file) >
           0;
  }

  // The weightiest first.
  std::vector<NamedRead> readsOf(const DatabaseUnit* unit, const MachineDifference& gap) {
    std::vector<NamedRead> reads;
    for (const std::string& name : gap.mentioned) {
      for (const MacroRead& read : build_.reads.of(*unit, name)) {
        if (read.file != nullptr) reads.push_back({name, read});
      }
    }
    std::ranges::stable_sort(reads, std::greater(),
                             [](const NamedRead& one) { return one.read.weight; });
    return reads;
  }

  [[nodiscard]] bool changesShapes(const SourceFile& file, const DatabaseUnit* unit,
                                   const MachineDifference& gap, const Strings& names) const {
    return typeShapesOf(file, build_.reads, *unit, gap.own)
        .differsFrom(typeShapesOf(file, build_.reads, *unit, gap.ownWith(names)));
  }

  // True if the file of this read gives a finding.
  bool judgeFile(const DatabaseUnit* unit, const DatabaseUnits& peers, const MachineDifference& gap,
                 NamedRead shown) {
    const SourceFile& file = *shown.read.file;
    if (!changesShapes(file, unit, gap, gap.mentioned)) return false;
    for (const NamedRead& one : readsOf(unit, gap)) {
      if (one.read.file != &file || !changesShapes(file, unit, gap, {one.name})) continue;
      shown = one;
      break;
    }
    for (const DatabaseUnit* peer : peers) {
      if (!hasRead(peer, shown)) continue;
      const std::string excuse = excuseFor(unit, peer, shown);
      // A header may hide its vector types from CUDA code, so the options must matter to both.
      if ((!excuse.empty() && note_ && note_->evidence == Evidence::kShapes) ||
          !changesShapes(file, peer, gap, gap.mentioned))
        continue;
      if (excuse.empty()) return build_.add(unit, findingFor(unit, peer, gap, shown), "");
      keep(Evidence::kShapes, unit, peer, gap, shown, excuse);
    }
    return false;
  }

  std::string excuseFor(const DatabaseUnit* unit, const DatabaseUnit* peer,
                        const NamedRead& shown) {
    if (!build_.partners.mayMeet(unit, peer)) return kNeverLinked;
    const bool isOneTarget = unit->target == peer->target;
    for (const DatabaseUnit* one : {unit, peer}) {
      const auto agrees = [&](const DatabaseUnit* other) {
        return machineOf(other).options == machineOf(one).options && hasRead(other, shown);
      };
      if (!isOneTarget && std::ranges::any_of(build_.otherSide(one), agrees))
        return "they are in different targets, and one has a partner with its own options";
      const auto isTwin = [&](const DatabaseUnit* other) {
        return other->path == one->path && machineOf(other).options != machineOf(one).options;
      };
      if (std::ranges::any_of(isOneTarget ? build_.targetOf(one) : build_.units, isTwin))
        return "the build compiles one of the sources for several processors";
    }
    return {};
  }

  [[nodiscard]] Finding findingFor(const DatabaseUnit* unit, const DatabaseUnit* peer,
                                   const MachineDifference& gap, const NamedRead& shown) const {
    constexpr size_t kMostShown = 4;
    const auto valueIn = [&](const MacroValues& values) {
      return valueAmong(values, shown.name).value_or("not defined");
    };
    Finding finding = findingAt(
        unit, kMacroDiffers, shown.name,
        strf("{} is {} for {}, but {} for {}", shown.name, valueIn(gap.own), codeOf(unit),
             valueIn(gap.theirs), codeOf(peer)),
        "give both compilers the same options for the processor; for nvcc, behind -Xcompiler");
    if (shown.read.file != nullptr) showRead(finding.diagnostic, *unit, shown.read);
    finding.diagnostic.note({}, strf("{}, so they differ in {}", shownOptions(unit, peer),
                                     someOf(gap.names, kMostShown)));
    return finding;
  }

  // A build gets one note, on the pair of units with the most evidence.
  void keep(Evidence evidence, const DatabaseUnit* unit, const DatabaseUnit* peer,
            const MachineDifference& gap, const NamedRead& shown, const std::string& excuse) {
    if (!note_ || evidence > note_->evidence)
      note_ = Note{evidence, unit, findingFor(unit, peer, gap, shown), excuse};
  }

  void noteUnknown(const DatabaseUnit* unit, const DatabaseUnit* peer) {
    if (!machineOf(unit).isUnknown()) std::swap(unit, peer);
    if (!machineOf(unit).isUnknown()) return;
    build_.add(
        unit,
        findingAt(unit, kMacroDiffers, "",
                  shownOptions(unit, peer) + ", and it is not known in which macros they differ",
                  ""),
        strf("{} is not on this machine, or did not list its macros for these options",
             unit->compiler));
  }

  AuditedBuild& build_;
  std::map<std::pair<const Machine*, const Machine*>, MachineDifference> gaps_;
  std::optional<Note> note_;
  std::set<std::set<const Machine*>> reported_;  // The pairs that have a finding.
};

}  // namespace

void checkMachines(AuditedBuild& build) { MachineCheck(build).run(); }

}  // namespace kflags
