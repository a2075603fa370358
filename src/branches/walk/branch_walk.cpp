#include "walk/branch_walk.h"

#include "kflags/emit/config_header.h"
#include "kflags/portable/compilers.h"
#include "kflags/project/generated_folder.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

using ArmKind = DirectiveStep::Kind;
using Knowledge = WalkStart::Knowledge;

// Whether NVRTC or some OpenCL driver may define a macro of this name.
bool mayBeBuiltIntoJit(std::string_view name) {
  return std::ranges::any_of(name, isLower) ||
         startsWithAny(name,
                       "_ CL_ CLK_ CUDA NV POCL LLVM CLANG AMD INTEL HIP FP_ M_ FLT_ DBL_ HALF_ "
                       "HUGE_VAL ATOMIC_ CHAR_ SCHAR_ UCHAR_ SHRT_ USHRT_ INT_ UINT_ LONG_ ULONG_ "
                       "MAX_WORK_DIM MAXFLOAT INFINITY NAN NULL");
}

// The journal also holds what is no macro. Such an entry has a name that no macro can have.
std::string onceEntryOf(const WalkedFile& file) { return "once " + file.path; }
std::string savedEntryOf(std::string_view macro, int depth) { return strf("{} {}", macro, depth); }

}  // namespace

BranchWalk::BranchWalk(const Manifest& manifest, BranchMap& map, Comparisons& comparisons,
                       HeaderFinder& finder)
    : manifest_(manifest),
      map_(map),
      finder_(finder),
      evaluator_(*this, comparisons),
      hasUnseenHeader_(macros.idOf("an unseen header")) {
  for (const auto& [macro, index] : manifest.macroIndex) {
    const Switch& spec = manifest.switches[index];
    if (!spec.sourceMayChange && !spec.jitOnly && !isFeatureTestMacro(macro))
      fixedMacros_[hash64(macro)] = spec.audience;
  }
}

// A compile in which a source changes such a macro fails, so in any other it is as its switch says.
bool BranchWalk::isFixed(const Token& name) const {
  const auto found = fixedMacros_.find(name.word);
  return found != fixedMacros_.end() &&
         (start_->knowledge != Knowledge::kBuiltIns || found->second == Audience());
}

void BranchWalk::prepare(const WalkStart& start) {
  start_ = &start;
  macros.undoTo(0);
  for (const MacroEntry& entry : start.macros) macros.write(entry.macro, entry.history);
  if (start.knowledge == Knowledge::kNone) macros.write(hasUnseenHeader_, histories.opaque);
  startMark_ = macros.mark();
}

const FileTrace& BranchWalk::walkUnit(const FoundFile& source) {
  throwIfInterrupted();
  macros.undoTo(startMark_);
  steps_ = 0;
  return *walkFile(source);
}

std::string BranchWalk::place() const {
  const Frame& frame = frames_.back();
  return strf("{}:{}", frame.found.file->path, frame.step != nullptr ? frame.step->line : 0);
}

Meanings BranchWalk::meaningsOf(const Token& name) {
  const bool isLost = lostMacros_.contains(name.word);
  const Meanings& written =
      (isLost ? histories.untouched : macros.read(macros.idOf(name.word)))->meanings();
  const MacroMeaning* const untouched = histories.untouched->meaning;
  const Frame& frame = frames_.back();
  if (frame.found.file->own && !hasReadSwitch_) {
    hasReadSwitch_ = manifest_.macroIndex.contains(std::string(name.text)) ||
                     (written.size() > 1 && map_.words.readsSwitch(written.begin()->when));
  }
  const Formula isUntouched = written.conditionOf(untouched);
  if (isUntouched.isFalse()) return written;

  Formula isUnknown = Formula::constant(
      isLost || isUnlistedMacro(name.text) ||
      (start_->knowledge == Knowledge::kBuiltIns && mayBeBuiltIntoJit(name.text)));
  isUnknown |= macros.read(hasUnseenHeader_)->meanings().conditionOf(histories.opaque->meaning);
  const bool isGuard =
      frame.step != nullptr && frame.directives.regions[frame.step->region].isGuard;
  Formula isDefined = isGuard || isOperatorName(name.text) || isOneOf(name.text, "true false")
                          ? Formula()
                          : isUntouched & isUnknown;
  if (!isDefined.isFalse()) {
    const std::string test = strf("defined({})", name.text);
    isDefined &= map_.words.unknown(test + place(), test, std::string(name.text));
  }
  Meanings meanings;
  for (const auto& [meaning, when] : written) {
    if (meaning != untouched) meanings.add(meaning, when);
  }
  meanings.add(histories.opaque->meaning, isDefined);
  meanings.add(histories.undefined->meaning, isUntouched.without(isDefined));
  return meanings;
}

Formula BranchWalk::hasHeader(std::string_view query, const std::string& name) {
  const Formula isMissing =
      finder_.find(start_->search, name, frames_.back().found, query.ends_with("next"))
          .conditionOf(nullptr);
  if (isMissing.isFalse() || (start_->knowledge == Knowledge::kFull &&
                              !isGeneratedHeader(name.substr(1, name.size() - 2))))
    return !isMissing;
  const std::string test = strf("{}({})", query, name);
  return isMissing.implying(map_.words.unknown(test, test, name));
}

void BranchWalk::addPart(size_t region, const Formula& when) {
  const Frame& frame = frames_.back();
  if (!frame.trace.visit) return;
  const size_t first = map_.files[frame.found.file->own.value_or(0)].firstRegion;
  map_.visits[*frame.trace.visit].parts.push_back({first + region, when});
}

const FileTrace* BranchWalk::walkFile(const FoundFile& found) {
  Frame& frame = frames_.emplace_back(Frame{found, found.file->directives()});
  if (found.file->own) {
    frame.trace.visit = map_.visits.size();
    map_.visits.emplace_back();
  }
  addPart(0, always());
  if (frames_.size() == 1) {
    for (const std::string& header : start_->forcedHeaders) {
      for (const auto& [file, when] :
           finder_.find(start_->search, '"' + header + '"', found, false)) {
        if (file != nullptr) enter(*file, when);
      }
    }
  }
  Formula isFollowed = always();
  if (frame.directives.isDoubtful) {
    const std::string test = "the lexing of " + std::string(fileName(found.file->path));
    isFollowed = map_.words.unknown(place(), test, test);
  }
  under(isFollowed, [&] { walkSteps(0, frame.directives.steps.size(), isFollowed); });
  if (frame.directives.isDoubtful) macros.write(hasUnseenHeader_, histories.opaque);
  const bool isEmpty = !frame.trace.visit && frame.trace.includes.empty();
  const FileTrace* trace = isEmpty ? nullptr : &traces_.emplace_back(std::move(frame.trace));
  frames_.pop_back();
  return trace;
}

void BranchWalk::walkSteps(size_t first, size_t end, const Formula& when) {
  constexpr size_t kMostSteps = 20'000'000;
  const std::vector<DirectiveStep>& steps = frames_.back().directives.steps;
  for (size_t i = first; i < end; ++i) {
    if (++steps_ > kMostSteps) throw TooHard();
    if (steps[i].kind == ArmKind::kIf) {
      i = walkConditional(i, when);
    } else {
      take(steps[i], when);
    }
  }
}

Formula BranchWalk::truthOfArm(const DirectiveStep& arm) {
  Frame& frame = frames_.back();
  frame.step = &arm;
  Formula truth = arm.kind == ArmKind::kElse ? always() : evaluator_.truthOf(arm);
  if (!frame.found.file->own || !hasReadSwitch_) return truth;
  const size_t first = map_.files[*frame.found.file->own].firstRegion;
  for (const DirectiveStep* later = &arm; later->kind != ArmKind::kEndif;
       later = &frame.directives.steps[later->next])
    map_.regions[first + later->region].testsSwitch = true;
  return truth;
}

// Returns the index of the #endif.
size_t BranchWalk::walkConditional(size_t first, const Formula& when) {
  Frame& frame = frames_.back();
  const std::vector<DirectiveStep>& steps = frame.directives.steps;
  frame.conditionals.push_back(first);
  std::vector<std::pair<Formula, MacroEntries>> arms;
  Formula rest = always();
  size_t at = first;
  for (; steps[at].kind != ArmKind::kEndif; at = steps[at].next) {
    if (!rest.meets(when)) continue;
    hasReadSwitch_ = false;
    const Formula taken = rest & truthOfArm(steps[at]);
    rest = rest.without(taken);
    const Formula within = when & taken;
    if (within.isFalse()) continue;
    addPart(steps[at].region, within);
    const size_t mark = macros.mark();
    walkSteps(at + 1, steps[at].next, within);
    if (within == when) continue;
    arms.emplace_back(taken, macros.changesSince(mark));
    macros.undoTo(mark);
  }
  // No line reads the macros after the end of the unit.
  if (frames_.size() == 1 && at + 1 == steps.size()) arms.clear();
  for (const auto& [taken, changes] : arms) mergeArm(taken, changes);
  frame.conditionals.pop_back();
  return at;
}

// Whether the project alone is taken to define the macro, so that it is undefined where the arm is
// skipped. A library may define one that the conditional tests, or for which it includes a header.
bool BranchWalk::isClaimed(MacroId macro) {
  const Frame& frame = frames_.back();
  const std::vector<DirectiveStep>& steps = frame.directives.steps;
  const auto isMacro = [&](const Token& token) {
    return token.isWord() && macros.idOf(token.word) == macro;
  };
  size_t end = 0;
  for (const size_t first : frame.conditionals) {
    for (end = first; steps[end].kind != ArmKind::kEndif; end = steps[end].next) {
      if (std::ranges::any_of(steps[end].operands, isMacro)) return false;
    }
  }
  return std::none_of(&steps[frame.conditionals.back()], &steps[end],
                      [](const DirectiveStep& step) { return step.kind == ArmKind::kInclude; });
}

void BranchWalk::mergeArm(const Formula& taken, const MacroEntries& changes) {
  const Frame& frame = frames_.back();
  const bool mayClaim = frame.found.file->own && !frame.conditionals.empty() &&
                        macros.read(hasUnseenHeader_) != histories.untouched;
  for (const auto& [macro, history] : changes) {
    const MacroHistory* before = macros.read(macro);
    if (mayClaim && before == histories.untouched && isClaimed(macro)) before = histories.undefined;
    macros.write(macro, histories.choice(taken, history, before));
  }
}

void BranchWalk::under(const Formula& condition, const std::function<void()>& action) {
  const size_t mark = macros.mark();
  action();
  if (condition.isTrue()) return;
  const MacroEntries changes = macros.changesSince(mark);
  macros.undoTo(mark);
  mergeArm(condition, changes);
}

void BranchWalk::take(const DirectiveStep& step, const Formula& when) {
  Frame& frame = frames_.back();
  frame.step = &step;
  const bool changesMacro =
      !step.operands.empty() && step.operands[0].isWord() && !isFixed(step.operands[0]);
  if (step.kind == ArmKind::kDefine && changesMacro) {
    if (step.definition == nullptr) step.definition = histories.defined(step.operands);
    macros.write(macros.idOf(step.operands[0].word), step.definition);
  } else if (step.kind == ArmKind::kUndefine && changesMacro) {
    macros.write(macros.idOf(step.operands[0].word), histories.undefined);
  } else if (step.kind == ArmKind::kInclude) {
    include(step, when);
  } else if (step.kind == ArmKind::kOnce) {
    macros.write(macros.idOf(onceEntryOf(*frame.found.file)), histories.opaque);
  } else if (step.kind >= ArmKind::kPushMacro && step.kind <= ArmKind::kLoseMacro) {
    shiftSavedMacro(step);
  } else if (step.kind == ArmKind::kError && frame.found.file->own) {
    const bool isQuoted = step.operands.size() == 1 && step.operands[0].text.starts_with('"');
    const std::string text = spellingOf(step.operands);
    frame.trace.stops.push_back(
        {{Blocker::Kind::kErrorLine,
          isQuoted ? replaceAll(text.substr(1, text.size() - 2), "\\\"", "\"") : text,
          frame.found.file->path, step.line},
         when});
  }
}

// An entry that nothing was pushed to is untouched, and a pop from it leaves the macro as it is.
void BranchWalk::shiftSavedMacro(const DirectiveStep& step) {
  constexpr int kDeepest = 8;
  const Strings words = wordsIn(step.operands[2].text);
  if (words.empty()) return;
  const std::string& name = words.back();
  if (step.kind == ArmKind::kLoseMacro) {
    lostMacros_.insert(hash64(name));
    return;
  }
  std::vector<MacroId> stack = {macros.idOf(name)};
  std::vector<const MacroHistory*> saved = {macros.read(stack[0])};
  for (int depth = 1; depth <= kDeepest; ++depth)
    saved.push_back(macros.read(stack.emplace_back(macros.idOf(savedEntryOf(name, depth)))));
  const MacroId wasPushed = macros.idOf(savedEntryOf(name, 0));
  const bool isPush = step.kind == ArmKind::kPushMacro;
  if (!isPush && macros.read(wasPushed) == histories.untouched) return;
  macros.write(wasPushed, histories.opaque);
  for (int depth = 1; depth <= kDeepest; ++depth)
    macros.write(stack[isPush ? depth : depth - 1], saved[isPush ? depth - 1 : depth]);
}

void BranchWalk::include(const DirectiveStep& step, const Formula& when) {
  const Frame& frame = frames_.back();
  for (const auto& named : evaluator_.headerNamesIn(step.operands)) {
    if (!named.when.meets(when)) continue;
    const Cases<const FoundFile*> unnamed(nullptr);
    const bool isNext = step.name == "include_next";
    for (const auto& found : named.value.empty()
                                 ? unnamed
                                 : finder_.find(start_->search, named.value, frame.found, isNext)) {
      const Formula isMeant = named.when & found.when;
      if (!isMeant.meets(when)) continue;
      under((when & isMeant) == when ? always() : isMeant, [&] {
        found.value != nullptr ? enter(*found.value, when & isMeant)
                               : missHeader(named.value, when & isMeant);
      });
    }
  }
}

// `name` is empty if it is not known.
void BranchWalk::missHeader(const std::string& name, const Formula& when) {
  Frame& frame = frames_.back();
  const std::string path = name.empty() ? "" : name.substr(1, name.size() - 2);
  if (path == configHeaderName(manifest_)) return;
  const bool isGenerated = isGeneratedHeader(path) &&
                           (path.starts_with(manifest_.name + "_") || path.ends_with("_opencl.h"));
  if (path.empty() && frame.found.file->own) {
    frame.trace.stops.push_back(
        {{Blocker::Kind::kUnknownHeader, "", frame.found.file->path, frame.step->line}, when});
  }
  if (path.empty() || isGenerated || start_->knowledge != Knowledge::kFull)
    return macros.write(hasUnseenHeader_, histories.opaque);
  // A header of the project's own that is missing is a bug, which a compile will show.
  if (!frame.found.file->own || finder_.seemsOwn(name, frame.found)) return;
  frame.trace.stops.push_back(
      {{Blocker::Kind::kMissingHeader, path, frame.found.file->path, frame.step->line}, when});
}

void BranchWalk::enter(const FoundFile& found, const Formula& when) {
  constexpr size_t kDeepestInclude = 100;
  if (frames_.size() > kDeepestInclude ||
      (!found.file->own && start_->knowledge != Knowledge::kFull))
    return macros.write(hasUnseenHeader_, histories.opaque);
  const Formula isNew = !macros.read(macros.idOf(onceEntryOf(*found.file)))
                             ->meanings()
                             .conditionOf(histories.opaque->meaning);
  const Formula isEntered = when & isNew;
  if (isEntered.isFalse()) return;
  under(isEntered == when ? always() : isNew, [&] {
    if (const FileTrace* trace = traceOf(found))
      frames_.back().trace.includes.push_back({trace, isEntered});
  });
}

const FileTrace* BranchWalk::traceOf(const FoundFile& found) {
  constexpr size_t kMostReplays = 24;
  std::list<Replay>& replays = replays_[{&found, start_->search, start_->knowledge}];
  const auto known =
      std::ranges::find_if(replays, [&](const Replay& one) { return macros.has(one.reads); });
  if (known != replays.end()) {
    replays.splice(replays.begin(), replays, known);
    for (const MacroEntry& read : known->reads) macros.read(read.macro);
    for (const MacroEntry& change : known->changes) macros.write(change.macro, change.history);
    return known->trace;
  }
  const size_t mark = macros.mark();
  macros.startRecording();
  const FileTrace* trace = walkFile(found);
  replays.push_front({macros.finishRecording(), macros.changesSince(mark), trace});
  if (replays.size() > kMostReplays) replays.pop_back();
  return trace;
}

}  // namespace kflags
