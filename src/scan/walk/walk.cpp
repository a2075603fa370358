// What each kind of line does to a walk.
#include "walk.h"

#include <utility>

#include "branches.h"
#include "expansion.h"
#include "text/condition.h"

namespace kflags {
namespace {

enum Event : uint8_t { kFileStarts = 1, kFileEnds, kBranchStarts, kBranchEnds };

constexpr size_t kDeepestNesting = 300;    // Of files and conditionals together.
constexpr size_t kMostSteps = 20'000'000;  // About a second.

// Stands for a macro that `#pragma once` defines. GCC knows such a file by its content.
WordId onceMacroOf(const Digest& content) { return hashPair(content.low, 1); }

bool isQuoted(std::string_view text) {
  return text.size() > 2 && text.front() == '"' && text.back() == '"';
}

}  // namespace

void Walk::walkFile(const File& file) {
  const Outline& outline = file.outline;
  try {
    if (!outline.obstacle.empty()) throw Obstacle{outline.obstacle};
    if (!file.isGenerated) {
      trace_->add(hashPair(kFileStarts, outline.oddities));
      if (detail_ == Detail::kBytes) trace_->add(outline.content.low);
    }
    const bool wasInCall = trace_->isInCall();
    walkLines(file, 0, outline.lines.size());
    trace_->add(kFileEnds);
    if (wasInCall) return;
    trace_->depth = 0;
    trace_->endCall();
  } catch (Obstacle& obstacle) {
    if (!std::exchange(obstacle.isPlaced, true))
      obstacle.text = strf("{} {}", file.path, obstacle.text);
    throw;
  }
}

void Walk::walkLines(const File& file, size_t first, size_t end) {
  if (++nesting_ > kDeepestNesting) throw Obstacle{"is nested too deeply"};
  for (size_t at = first; at < end; ++at) {
    if (++table_.steps > kMostSteps) throw Obstacle{"has too many directives to follow"};
    const Line& line = file.outline.lines[at];
    if (line.kind == Line::Kind::kIf) {
      at = walkConditional(file, at);
    } else {
      walkLine(file, line);
    }
  }
  --nesting_;
}

void Walk::walkLine(const File& file, const Line& line) {
  const Outline& outline = file.outline;
  switch (line.kind) {
    case Line::Kind::kCode:
      if (!file.isGenerated) trace_->addCode(outline, line, doubts_ == 0);
      return;
    case Line::Kind::kDefine:
    case Line::Kind::kUndefine: return changeMacro(file, line);
    case Line::Kind::kInclude: {
      const auto header = expandOperands(outline.operands[line.detail], table_);
      if (!header || header->size() != 1 || header->front().kind != Token::Kind::kString ||
          !(isQuoted(header->front().text) || header->front().text.starts_with('<'))) {
        throw Obstacle{"has a computed #include"};
      }
      return include(file.path, header->front().text);
    }
    case Line::Kind::kPragma:
      if (!file.isGenerated) followPragma(file, line);
      return;
    case Line::Kind::kRenumber: trace_->add(line.place); return trace_->addDirective(outline, line);
    case Line::Kind::kError:
    case Line::Kind::kWarning: return trace_->add(line.text);
    default:
      throw Obstacle{strf("has a directive that kflags does not follow, on line {}", line.number)};
  }
}

Truth Walk::test(const File& file, const Line& line) {
  if (line.kind == Line::Kind::kElse) return Truth::kTrue;
  const Verdict verdict = judgeCondition(file.outline.operands[line.detail], table_);
  const bool isUnknown = verdict.truth == Truth::kUnknown;
  if (!file.isGenerated) {
    if (isUnknown || (verdict.readsUndefined && shared_.settings.warnsOfUndefined))
      trace_->addDirective(file.outline, line);
  } else if (isUnknown) {
    // The config header's lines move with the values above them, and it tests macros, not
    // constants.
    trace_->add(line.text);
    for (const WordId word : file.outline.wordsOf(line)) {
      if (const MacroStatePtr* state = table_.find(word))
        trace_->add(hashPair(word, (*state)->hash));
    }
  }
  return verdict.truth;
}

void Walk::walkBranch(const std::function<void()>& walk) {
  const uint32_t hold = trace_->isInCall() ? 1 : 0;
  trace_->holds += hold;
  ++doubts_;
  trace_->add(kBranchStarts);
  walk();
  trace_->add(kBranchEnds);
  --doubts_;
  trace_->holds -= hold;
}

// Returns the place of the #endif.
size_t Walk::walkConditional(const File& file, size_t at) {
  const std::vector<Line>& lines = file.outline.lines;
  const std::vector<Piece>& opening = file.outline.operands[lines[at].detail];
  const bool isGuard = opening.size() == 3 && opening[0].is("!") && opening[1].is("defined") &&
                       lines[lines[at].next].kind == Line::Kind::kEndif;
  const uint32_t depth = trace_->depth;
  uint32_t deepest = 0;
  std::optional<Branches> branches;
  bool isDecided = false;
  for (;; at = lines[at].next) {
    const Line& line = lines[at];
    if (line.isOdd) trace_->add(line.text);
    if (line.kind == Line::Kind::kEndif) break;
    const Truth truth = isDecided ? Truth::kFalse : test(file, line);
    if (truth == Truth::kFalse) continue;
    isDecided = truth == Truth::kTrue;
    if (isDecided && !branches) {
      walkLines(file, at + 1, line.next);
      continue;
    }
    if (!branches) branches.emplace(table_, trace_->whole);
    // Whatever calls the branches leave open count as one.
    const uint32_t hold = deepest > 0 ? 1 : 0;
    trace_->holds += hold;
    trace_->depth = depth;
    walkBranch([&] { walkLines(file, at + 1, line.next); });
    trace_->holds -= hold;
    deepest = std::max(deepest, trace_->depth);
    branches->endBranch();
  }
  if (!branches) return at;
  if (!isDecided) branches->endBranch();
  trace_->depth = std::max(deepest, isDecided ? 0 : depth);
  branches->join(isGuard ? opening[2].word : 0);
  return at;
}

void Walk::changeMacro(const File& file, const Line& line) {
  const std::shared_ptr<const MacroText>& text = file.outline.macros[line.detail];
  const MacroState& before = *table_.lookUp(text->name, text->spelling);
  const bool defines = line.kind == Line::Kind::kDefine;
  const bool changesNothing =
      defines ? before.sureText() != nullptr && before.sureText()->hash == text->hash
              : before.isSurelyUndefined();
  // A compiler may warn of a second definition, or of the loss of one of its own.
  const bool mayWarn = defines ? !before.isSurelyUndefined() && !table_.isUnheardOf(*text)
                               : !file.isGenerated && before.hash == 0;
  if (line.isOdd || (mayWarn && !changesNothing)) trace_->add(hashPair(line.text, before.hash));

  const FixedMacro* fixed = file.isGenerated ? nullptr : shared_.symbols.fixedMacro(text->name);
  if (fixed != nullptr && !changesNothing) {
    // Whether the line is an error depends on all of this.
    mayChangeSwitch_ = true;
    trace_->add(hash64(encode(line.text, line.place, fixed->parameters, fixed->body.has_value(),
                              fixed->body.value_or(""), fixed->kind)));
  }
  if (!defines) return table_.undefine(*text);
  if (!changesNothing) table_.define(text);
}

void Walk::followPragma(const File& file, const Line& line) {
  const Outline& outline = file.outline;
  const std::vector<Piece>& words = outline.operands[line.detail];
  if (words.size() == 1 && words[0].is("once")) {
    trace_->add(line.text);
    return table_.mark(onceMacroOf(outline.content), file.path);
  }
  if (words.size() == 4 && (words[0].is("push_macro") || words[0].is("pop_macro")) &&
      words[1].is("(") && isQuoted(words[2].text) && words[3].is(")")) {
    const std::string name = words[2].text.substr(1, words[2].text.size() - 2);
    trace_->add(line.text);
    if (words[0].is("push_macro")) return table_.push(name);
    if (!table_.pop(name)) throw Obstacle{"has a pop_macro that may have no push_macro"};
    return;
  }
  std::unordered_set<WordId> reached;
  table_.meaningWithStrings(
      {outline.words.begin() + line.firstWord, outline.words.begin() + line.endOfWords}, reached);
  if (!words.empty() && words[0].is("once")) reached.insert(hash64("_Pragma"));
  if (words.empty() || !(words[0].is("message") || words[0].is("omp"))) refuseOddPragma(reached);
  trace_->addDirective(outline, line);
}

void Walk::include(const std::string& includer, const std::string& header) {
  trace_->add(hash64(header));
  if (recording_ != nullptr || trace_->isInCall()) return enter(includer, header);
  trace_->endCall();
  const FoundHeader found = unit_.find(includer, header);
  if (found.kind != FoundHeader::Kind::kProject) return enter(includer, header);
  share(hashPair(hash64(found.path), found.content.low), [&] { enterProject(found); });
}

void Walk::enter(const std::string& includer, const std::string& header) {
  const FoundHeader found = unit_.find(includer, header);
  if (recording_ != nullptr) recording_->questions.push_back({includer, header, found});
  if (!trace_->isInCall()) trace_->endCall();
  trace_->add(static_cast<uint64_t>(found.kind));
  switch (found.kind) {
    case FoundHeader::Kind::kProject: return enterProject(found);
    case FoundHeader::Kind::kConfigHeader: return walkFile({shared_.header, found.path, true});
    case FoundHeader::Kind::kToolchain: return enterToolchain();
    case FoundHeader::Kind::kUnread:
      if (doubts_ == 0) throw Obstacle{strf("has come to include {}", header), false, true};
      return;
    case FoundHeader::Kind::kAmbiguous:
      throw Obstacle{strf("includes {}, which may be one of several files", header)};
  }
}

void Walk::enterProject(const FoundHeader& found) {
  const auto walk = [&] {
    const Outline& outline = unit_.outlineOf(found.path);
    if (outline.content != found.content)
      throw Obstacle{strf("includes {}, which changed during the build", found.path)};
    walkFile({outline, found.path, false});
  };
  const WordId once = onceMacroOf(found.content);
  const MacroStatePtr* mark = table_.find(once);
  if (mark == nullptr || (*mark)->isSurelyUndefined()) return walk();
  if ((*mark)->texts.size() != 1 || (*mark)->texts[0]->spelling != found.path)
    throw Obstacle{strf("includes {}, which is a copy of another header", found.path)};
  if ((*mark)->isDefined == Truth::kTrue) return;
  trace_->add((*mark)->hash);
  Branches branches(table_, trace_->whole);
  walkBranch(walk);
  branches.endBranch();
  branches.endBranch();
  branches.join(once);
}

void Walk::enterToolchain() {
  for (const WordId word : unit_.toolchain.headerMacros()) {
    if ((table_.meaningOf(word).traits & kReadsProject) != 0)
      throw Obstacle{"sets a macro that names a header for the toolchain"};
  }
  trace_->addWords(table_.namedByToolchain());
  table_.yieldToToolchain();
}

}  // namespace kflags
