#include "kflags/cache/reuse_limits.h"

#include <utility>

namespace kflags {
namespace {

constexpr size_t kMostNamedFiles = 2000;

// False if the files are too many, or cannot all be seen.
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
  textDecides = !any(kWritesMore | kChangesText);
  recordsFolder = any(kRecordsFolder);
  directivesDecide = textDecides && !any(kKeepsUnused | kChangesLexing | kJudgesMacros);
  recordsLines = any(kRecordsFolder | kRecordsLines);
  readsComments = any(kReadsComments) || std::ranges::any_of(arguments, mayLackLineComments);
  warnsOfUndefined = any(kWarnsOfUndefined);
  warnsOfMissingFolders = std::ranges::any_of(arguments, [](const Argument& one) {
    return one.shown().ends_with("missing-include-dirs") || one.shown().ends_with("everything");
  });
  for (const Effect effect :
       {kJudgesMacros, kChangesText, kKeepsUnused, kChangesLexing, kWritesMore}) {
    if (const Argument* argument = findEffect(arguments, effect)) note = noteOn(*argument);
  }

  for (const Argument& argument : arguments) {
    // Such an option may read any file, whether or not it names it.
    if (argument.role() == Role::kUnknown) {
      forbid("kflags does not know " + argument.shown());
      continue;
    }
    if ((argument.effects & kReadsUnseen) != 0)
      forbid(argument.shown() + " reads files that kflags cannot see");
    if ((argument.effects & kReadsPath) == 0) continue;
    for (const std::string& path : argument.values) {
      if (!path.empty() && !addFilesAt(path, files, namedFiles))
        forbid(argument.shown() + " names more files than kflags can watch");
    }
  }
  // The user's own options for dependency files are taken out of the command; hidden ones stay.
  for (const Argument& argument : hidden) {
    if (argument.role() == Role::kDependencies)
      forbid(argument.shown() + " from a wrapper or the environment may hide headers from kflags");
  }
}

void ReuseLimits::forbid(std::string reason) {
  if (!std::exchange(isForbidden, true)) note = std::move(reason) + ", so it is never reused";
}

void ReuseLimits::requireReadable(const Strings& paths, FileTable& files) {
  for (const std::string& path : paths) {
    const FileStatus status = files.status(path);
    if (files.digest(path) == Digest() && (status.isFile() || !status.isKnown()))
      forbid(path + " could not be read");
  }
}

std::string withNote(const std::string& reason, const std::string& note) {
  return note.empty() || reason.empty() ? reason + note : strf("{} ({})", reason, note);
}

}  // namespace kflags
