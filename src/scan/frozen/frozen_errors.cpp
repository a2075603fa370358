// Turns the frozen reads in preprocessed text into errors at their places in the sources.
#include "kflags/scan/frozen_reads.h"
#include "kflags/scan/source_lines.h"
#include "kflags/support/glob.h"

namespace kflags {
namespace {

bool isManifestFolder(std::string_view folder, const IgnoredFiles& files) {
  const std::string text = tryReadFile(joinPath(folder, files.listedIn)).value_or("");
  return has(text, kFrozenSwitchCode) && has(text, files.spelling);
}

// A switch file is the same in every checkout, so it cannot tell a launcher where the manifest is.
// The launcher tries the folders above the file, and takes one only if the manifest is there.
bool matchesUnderLauncher(const IgnoredFiles& files, std::string_view path) {
  for (size_t slash = path.find('/'); slash != std::string_view::npos;
       slash = path.find('/', slash + 1)) {
    if (globMatches(files.pattern, path.substr(slash + 1)) &&
        isManifestFolder(path.substr(0, slash + 1), files))
      return true;
  }
  return false;
}

bool isIgnoredFile(const RunTimeSwitch& subject, const std::string& path, const std::string& folder,
                   bool isManifestFolderKnown) {
  return std::ranges::any_of(subject.ignoredFiles, [&](const IgnoredFiles& files) {
    return files.pattern.empty() ||
           (isManifestFolderKnown ? globMatches(files.pattern, relativePath(path, folder))
                                  : matchesUnderLauncher(files, path));
  });
}

}  // namespace

Diagnostic frozenSwitchError(const FrozenRead& read, Location where) {
  Diagnostic error(
      where,
      strf("{} is initialised only once, so it would keep the starting value of the "
           "run-time switch {}{}",
           read.variable, read.subject->name,
           read.through.empty() ? "" : joined(", which it gets through ", read.through)),
      strf("make {} a function; if it is meant to keep that value, or does not copy it, "
           "write `// kflags-ignore: {}` on this line",
           read.variable, kFrozenSwitchCode));
  error.code = kFrozenSwitchCode;
  return error;
}

std::vector<Diagnostic> findFrozenSwitches(std::string_view text, const GeneratedPaths& generated,
                                           const std::string& folder,
                                           const RunTimeSwitches& switches) {
  const PassCode code(text, generated);
  std::vector<Diagnostic> errors;
  for (const FrozenRead& read : findFrozenReads(code.tokens, switches)) {
    const RunTimeSwitch& subject = *read.subject;
    const PassCode::Line& line = code.lineOf(read.token);
    const std::string path = normalPath(joinPath(folder, code.files[line.file]));
    const Document source(shownPath(path), withLineFeeds(tryReadFile(path).value_or("")));
    const Location where = placeOnLine(
        source, line.number, {subject.macro, subject.kflagName, subject.constant, read.through});
    const PassCode::Line& declaration = code.lineOf(read.nameToken);
    if (isIgnoredFile(subject, path, folder, switches.isCompiledInManifestFolder) ||
        hasIgnoreComment(where, kFrozenSwitchCode) ||
        (declaration.file == line.file &&
         hasIgnoreComment(placeOnLine(source, declaration.number, {}), kFrozenSwitchCode)))
      continue;
    errors.push_back(frozenSwitchError(read, where));
  }
  return errors;
}

}  // namespace kflags
