#include "kflags/cache/reuse_limits.h"

#include <utility>

namespace kflags {
namespace {

constexpr size_t kMostNamedFiles = 2000;

// An unknown option may hold a path anywhere: `-fthing=a.txt,b.txt`, or `-Yfolder`.
Strings possiblePaths(const Argument& argument) {
  if (argument.role() != Role::kUnknown) return argument.values;
  Strings paths;
  for (const std::string& word : argument.words) {
    paths.push_back(word.starts_with('-') ? word.substr(std::min<size_t>(2, word.size())) : word);
    if (has(word, "=")) paths.push_back(word.substr(word.find('=') + 1));
    const std::string commas = replaceAll(replaceAll(word, "=", ","), ":", ",");
    for (const std::string_view piece : split(commas, ',')) paths.emplace_back(piece);
  }
  std::erase_if(paths, [](const std::string& path) { return path.starts_with('-'); });
  return paths;
}

// False if they are too many, or cannot all be seen.
bool addFilesAt(const std::string& path, FileTable& files, Strings& found, int depth = 0) {
  constexpr int kDeepest = 16;
  const FileStatus status = files.status(path);
  if (status.isFile()) addOnce(found, path);
  if (!status.isFolder()) return status.isKnown() && found.size() <= kMostNamedFiles;
  const auto entries = tryListFolder(joinPath(files.folder(), path));
  return entries && depth < kDeepest &&
         std::ranges::all_of(*entries, [&](const FolderEntry& entry) {
           return addFilesAt(joinPath(path, entry.name), files, found, depth + 1);
         });
}

bool mayLackLineComments(const Argument& argument) {
  return argument.name == "-ansi" ||
         (argument.role() == Role::kStandard &&
          (has(argument.value, "89") || has(argument.value, "9:") || has(argument.value, "90")));
}

std::string noteOn(const Argument& argument) {
  const std::string name = argument.shown();
  if (argument.role() == Role::kUnknown)
    return strf("kflags does not know {}, so it reuses only what is in place and unchanged", name);
  if ((argument.effects & kWritesMore) != 0)
    return name + " writes further files, so the output is reused only in place";
  if ((argument.effects & kChangesLexing) != 0)
    return name + " changes how sources are read, so every build preprocesses them";
  if ((argument.effects & kKeepsUnused) != 0)
    return name + " keeps what no code uses, so every switch counts";
  if ((argument.effects & kJudgesMacros) != 0)
    return name + " warns of directives, so only the preprocessed text is compared";
  return name + " changes the preprocessed text, so that is not compared";
}

}  // namespace

ReuseLimits::ReuseLimits(const std::vector<Argument>& own, const std::vector<Argument>& hidden,
                         FileTable& files) {
  std::vector<Argument> arguments = own;
  extend(arguments, hidden);
  const auto any = [&](Effects effects) { return findEffect(arguments, effects) != nullptr; };
  isInPlaceOnly = any(kWritesMore);
  showsUnusedSwitches = any(kKeepsUnused);
  hidesNames = any(kChangesLexing);
  textDecides = !any(kWritesMore | kKeepsUnused | kChangesText);
  recordsFolder = any(kRecordsFolder);
  directivesDecide = textDecides && !any(kChangesLexing | kJudgesMacros);
  recordsLines = any(kRecordsFolder | kRecordsLines);
  readsComments = any(kReadsComments) || std::ranges::any_of(arguments, mayLackLineComments);
  warnsOfUndefined = any(kWarnsOfUndefined);
  for (const Effect effect :
       {kJudgesMacros, kChangesText, kKeepsUnused, kChangesLexing, kWritesMore}) {
    if (const Argument* argument = findEffect(arguments, effect)) note = noteOn(*argument);
  }

  for (const Argument& argument : arguments) {
    if ((argument.effects & kReadsUnseen) != 0)
      forbid(argument.shown() + " reads files that kflags cannot see");
    if ((argument.effects & kReadsPath) == 0) continue;
    for (const std::string& path : possiblePaths(argument)) {
      if (!path.empty() && !addFilesAt(path, files, namedFiles))
        forbid(argument.shown() + " names more files than kflags can watch");
    }
  }
  // The user's own are left out of the command, but these cannot be.
  for (const Argument& argument : hidden) {
    if (argument.role() == Role::kDependencies)
      forbid(argument.shown() + " from a wrapper or the environment may hide headers from kflags");
  }
}

void ReuseLimits::forbid(std::string reason) {
  if (!std::exchange(isForbidden, true)) note = std::move(reason) + ", so it is never reused";
}

std::string withNote(const std::string& reason, const std::string& note) {
  return note.empty() || reason.empty() ? reason + note : strf("{} ({})", reason, note);
}

}  // namespace kflags
