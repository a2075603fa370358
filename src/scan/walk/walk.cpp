// What each kind of line does to a walk.
#include "walk/walk.h"

#include <utility>

#include "walk/expansion.h"
#include "walk/pragmas.h"

namespace kflags {
namespace {

constexpr size_t kDeepestNesting = 300;
constexpr size_t kMostSteps = 20'000'000;

// The names under which the table notes `#pragma once`: of a file, and of any file with its bytes.
std::string onceMarkOf(const std::string& path) { return "once " + path; }
std::string onceMarkOf(const Digest& content) { return "once in " + content.hex(); }

}  // namespace

// To a compiler, `$` and other characters may go on with the name.
bool startsWithMacroName(Tokens operands) {
  const bool nameGoesOn =
      operands.size() > 1 && !operands[1].followsBlank &&
      (operands[1].is("$") || operands[1].is("\\") || !isAscii(operands[1].text[0]));
  return !operands.empty() && operands[0].isWord() && !operands[0].is("defined") &&
         !isOperatorName(operands[0].text) && !nameGoesOn;
}

void Walk::walkFile(File file) {
  const Outline& outline = file.outline;
  try {
    if (!outline.obstacle.empty()) throw Obstacle{outline.obstacle};
    trace_->add(Event::kFile, outline.oddities);
    if (!file.isGenerated) {
      trace_->addPlace(Event::kFile, file.path,
                       outline.oddities.empty() ? Digest() : outline.layout);
      if (detail_ == Detail::kBytes) trace_->add(Event::kContent, outline.content);
    }
    walkLines(file, 0, outline.lines.size());
    trace_->add(Event::kFileEnd);
    if (includesInCall_ == 0) trace_->endCall();
  } catch (Obstacle& obstacle) {
    if (!std::exchange(obstacle.isPlaced, true))
      obstacle.text = strf("{} {}", file.path, obstacle.text);
    throw;
  }
}

void Walk::walkLines(File& file, size_t first, size_t end) {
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

void Walk::walkLine(File& file, const Line& line) {
  const Outline& outline = file.outline;
  if (line.kind == Line::Kind::kCode) {
    if (!file.isGenerated)
      trace_->addCode(outline, line, file.indentation, includesInCall_ > 0,
                      table_.openBranches == 0);
    return;
  }
  const bool changesMacro = line.kind == Line::Kind::kDefine || line.kind == Line::Kind::kUndefine;
  if (line.kind == Line::Kind::kOther ||
      (changesMacro && !startsWithMacroName(outline.operandsOf(line))))
    throw Obstacle{strf("has a directive that kflags does not follow, on line {}", line.number)};
  addWarnings(file, line);
  if (changesMacro) {
    changeMacro(file, line);
  } else if (line.kind == Line::Kind::kInclude) {
    trace_->addPlace(Event::kInclude, line.number, outline.layoutOf(line));
    includesInCall_ += line.isInCall ? 1 : 0;
    followInclude(file, line);
    includesInCall_ -= line.isInCall ? 1 : 0;
  } else if (line.kind == Line::Kind::kPragma) {
    if (!file.isGenerated) followPragma(file, line);
  } else if (line.kind == Line::Kind::kRenumber) {
    trace_->add(Event::kPlace, line.number, outline.layoutOf(line));
    trace_->addDirective(outline, line);
  } else if (!file.isGenerated) {
    trace_->addText(outline, line);
    // clang's message has the line's comments too.
    trace_->addPlace(Event::kComment, outline.text.substr(line.start, line.end - line.start));
  } else {
    trace_->add(Event::kDirective, spellingOf(outline.tokensOf(line)));
  }
}

// Adds whatever may make a compiler complain of an active directive where it stands.
void Walk::addWarnings(const File& file, const Line& line) {
  if ((line.isInCall || includesInCall_ > 0) && trace_->isInMacroCall()) {
    // -pedantic warns of each directive among a macro's arguments, even in a skipped branch.
    trace_->add(Event::kDirectiveInCall);
    trace_->addPlace(Event::kContent, file.outline.layout);
  }
  const Tokens tokens = file.outline.tokensOf(line);
  const bool isPoisoned = std::ranges::find_first_of(tokens, unit_.installed.poisonedWords, {},
                                                     &Token::word) != tokens.end();
  if (!line.isOdd && !isPoisoned && (file.isGenerated || !unit_.installed.warnsOfMacros)) return;
  trace_->addText(file.outline, line);
  // GCC warns of `"%"NAME` only if NAME is a macro.
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i - 1].isString() && tokens[i].isWord() && !tokens[i].followsBlank)
      trace_->addMacro(tokens[i].text);
  }
}

// Nothing if the condition stays undecided.
std::optional<bool> Walk::test(const File& file, const Line& line) {
  if (line.kind == Line::Kind::kElse) return true;
  const Tokens operands = file.outline.operandsOf(line);
  const Verdict verdict = judgeCondition(file.outline.nameOf(line), operands, table_);
  if (!file.isGenerated) {
    const bool warnsOfUndefined =
        shared_.settings.warnsOfUndefined || unit_.installed.warnsOfMacros;
    if (!verdict.truth || (verdict.readsUndefined && warnsOfUndefined))
      trace_->addDirective(file.outline, line);
  } else if (!verdict.truth) {
    // The config header's lines move with the values above them, and it tests macros, not
    // constants.
    trace_->add(Event::kDirective, spellingOf(file.outline.tokensOf(line)));
    for (const Token& token : operands) {
      if (token.isWord()) trace_->addMacro(token.text);
    }
  }
  return verdict.truth;
}

Branches Walk::startBranches() {
  constexpr size_t kMostOpen = 64;  // Each open conditional joins all the changes within it again.
  if (table_.openBranches == kMostOpen) throw Obstacle{"is nested too deeply"};
  return {table_, encode(parts_.size(), recording_ != nullptr, ++trace_->undecidedCount)};
}

void Walk::walkBranch(Branches& branches, const std::function<void()>& walk) {
  trace_->add(Event::kBranch);
  walk();
  trace_->add(Event::kBranchEnd);
  branches.endBranch();
}

// Returns the index of the #endif.
size_t Walk::walkConditional(File& file, size_t at) {
  const std::vector<Line>& lines = file.outline.lines;
  const Line& opening = lines[at];
  std::optional<Branches> branches;
  bool isDecided = false;
  for (;; at = lines[at].branchEnd) {
    const Line& line = lines[at];
    addWarnings(file, line);
    if (line.kind == Line::Kind::kEndif) break;
    const std::optional<bool> truth = isDecided ? false : test(file, line);
    if (truth == false) continue;
    isDecided = truth == true;
    if (isDecided && !branches) {
      walkLines(file, at + 1, line.branchEnd);
      continue;
    }
    if (!branches) branches.emplace(startBranches());
    walkBranch(*branches, [&] { walkLines(file, at + 1, line.branchEnd); });
  }
  if (!branches) return at;
  if (!isDecided) branches->endBranch();
  const auto condition =
      parseCondition(file.outline.nameOf(opening), file.outline.operandsOf(opening));
  branches->join(condition && opening.branchEnd == at ? condition->testedUndefined() : "");
  return at;
}

void Walk::changeMacro(const File& file, const Line& line) {
  const Outline& outline = file.outline;
  const Tokens operands = outline.operandsOf(line);
  const std::string_view name = operands[0].text;
  const MacroState& before = table_.lookUp(name);
  const bool defines = line.kind == Line::Kind::kDefine;
  MacroState after = defines ? MacroState::definedAs(MacroParts(operands)) : MacroState();
  const bool wasUndefined = before.isDefined == Truth::kFalse;
  const bool changesNothing = defines ? before.text == after.text : wasUndefined;

  // A compiler may warn of a second definition, or of the loss of one of its own. Behind built-in
  // headers no name is surely undefined, but most are none of theirs.
  const WordId id = operands[0].word;
  const bool isUnheardOf = shared_.settings.hasBuiltInHeaders && !mayBeInBuiltInHeader(name) &&
                           table_.find(id) == nullptr && !unit_.installed.names(id) &&
                           shared_.starting.find(id) == nullptr;
  if (!changesNothing &&
      (defines ? !wasUndefined && !isUnheardOf : !file.isGenerated && before.hash == Digest())) {
    trace_->addText(outline, line);
    trace_->addMacro(name);
  }

  const FixedMacro* fixed = file.isGenerated ? nullptr : shared_.symbols.fixedMacro(id);
  if (fixed != nullptr && !changesNothing) {
    // Whether the line is an error depends on all of this.
    trace_->mayChangeSwitch = true;
    trace_->add(Event::kSwitch, line.number, outline.layoutOf(line), fixed->meaning());
  }
  if (!defines) return table_.undefine(name);
  after.hash = changesNothing ? before.hash : hashOf(after.text);
  // Messages place a -D option on the command line, not on a line.
  if (&outline != &shared_.earlyMacros)
    after.place = digestOf(file.isGenerated ? "" : file.path, line.number, outline.layoutOf(line));
  table_.set(name, std::move(after));
}

void Walk::followPragma(const File& file, const Line& line) {
  const Outline& outline = file.outline;
  const Tokens operands = outline.operandsOf(line);
  const auto says = [&](std::string_view word) {
    return !operands.empty() && operands[0].is(word);
  };
  if (says("once") && operands.size() == 1) {
    trace_->addText(outline, line);
    table_.set(
        onceMarkOf(outline.content),
        {.isDefined = Truth::kTrue, .hash = hashOf(file.path), .words = {hash64(file.path)}});
    return table_.set(onceMarkOf(file.path),
                      {.isDefined = Truth::kTrue, .hash = hashOf(file.path)});
  }
  if ((says("push_macro") || says("pop_macro")) && operands.size() == 4 && operands[1].is("(") &&
      operands[2].text.starts_with('"') && operands[3].is(")")) {
    const std::string name(operands[2].text.substr(1, operands[2].text.size() - 2));
    if (!isIdentifier(name)) throw Obstacle{"has a pragma that saves or restores an odd name"};
    trace_->addText(outline, line);
    return says("push_macro") ? table_.push(name) : table_.pop(name);
  }
  trace_->addDirective(outline, line);
  if (!says("message") && !says("omp")) {
    std::vector<WordId> words;
    addWordsOf(operands, words, words);
    WordSet reached;
    reach(std::move(words), reached, [&](WordId word, std::vector<WordId>& more) {
      return table_.expand(word, more, Quoted::kFollow);
    });
    if (says("once")) reached.insert(hash64("_Pragma"));
    applyPragma(reached, table_);
  }
}

void Walk::followInclude(const File& file, const Line& line) {
  const Tokens operands = file.outline.operandsOf(line);
  if (const std::string header = expandHeaderName(operands, table_); !header.empty())
    return include(file.path, header);
  const Strings headers = possibleHeaderNames(operands, table_);
  if (headers.empty()) throw Obstacle{"has a computed #include"};
  // The macro's state decides between the headers, as a condition does between branches.
  trace_->addDirective(file.outline, line);
  Branches branches = startBranches();
  for (const std::string& header : headers)
    walkBranch(branches, [&] { include(file.path, header); });
  branches.join("");
}

void Walk::include(const std::string& includer, const std::string& header) {
  const FoundHeader found = unit_.find(includer, header);
  if (recording_ != nullptr) recording_->questions.push_back({includer, header, found});
  if (includesInCall_ == 0) trace_->endCall();
  trace_->add(Event::kInclude, header, found.kind);
  switch (found.kind) {
    case FoundHeader::Kind::kProject:
      if (recording_ != nullptr || includesInCall_ > 0) return enterProject(found);
      return share(encode(found), [&] { enterProject(found); });
    case FoundHeader::Kind::kConfigHeader: return walkFile({shared_.header, found.path, true});
    case FoundHeader::Kind::kInstalled: return table_.invalidateAfterInstalledHeader();
    case FoundHeader::Kind::kUnread:
      if (table_.openBranches == 0)
        throw Obstacle{strf("has come to include {}", header), false, true};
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
  const std::string once = onceMarkOf(found.path);
  const MacroState& mark = table_.lookUp(once);
  if (mark.isDefined == Truth::kTrue) return;
  const MacroState& sameBytes = table_.lookUp(onceMarkOf(found.content));
  if (sameBytes.isDefined == Truth::kFalse) return walk();
  // Either only some passes have read the header, or it is a copy of another one, which a compiler
  // may take for the same file. So `#pragma once` acts as an undecided guard.
  if (sameBytes.words != std::vector{hash64(found.path)}) table_.set(kCopyMark, {});
  trace_->add(Event::kContent, mark.hash, sameBytes.hash);
  Branches branches = startBranches();
  walkBranch(branches, walk);
  branches.endBranch();
  branches.join(once);
}

}  // namespace kflags
