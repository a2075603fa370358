// Turns the frozen reads in preprocessed text into errors at their places in the sources.
#include "kflags/scan/frozen_reads.h"
#include "kflags/support/glob.h"

namespace kflags {
namespace {

// The text has no columns, so this is the first of `names` on the line, or else its first token.
Location placeOnLine(const Document& source, int line, const Strings& names) {
  if (line < 1 || line > source.lineOf(source.text().size())) return {};
  const size_t start = source.lineStart(line);
  std::string_view rest = std::string_view(source.text()).substr(start);
  Lexer lexer(takeLine(rest));
  const Token first = lexer.next();
  Token token = first;
  while (!token.endsLine() && !contains(names, token.text)) token = lexer.next();
  if (token.endsLine()) token = first;
  return source.at(start + token.offset, token.text.size());
}

// The patterns start at the manifest's folder. A launcher does not know that, and tries each one.
bool isIgnoredFile(const RunTimeSwitch& subject, std::string_view path, bool isFromManifest) {
  for (;; path.remove_prefix(path.find('/') + 1)) {
    for (const std::string& pattern : subject.ignoredFiles) {
      if (pattern.empty() || globMatches(pattern, path)) return true;
    }
    if (isFromManifest || !has(path, "/")) return false;
  }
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

bool hasIgnoreComment(Location where, std::string_view code) {
  for (int line = std::max(1, where.line() - 1); line <= where.line(); ++line) {
    std::string_view rest =
        std::string_view(where.document->text()).substr(where.document->lineStart(line));
    const std::string_view text = trim(takeLine(rest));
    const size_t at = text.find("kflags-ignore:");
    if (at != std::string_view::npos && has(text.substr(at), code) &&
        (line == where.line() || text.starts_with('/')))
      return true;
  }
  return false;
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
    const bool isFromManifest = switches.isCompiledInManifestFolder;
    if (isIgnoredFile(subject, isFromManifest ? relativePath(path, folder) : path,
                      isFromManifest) ||
        hasIgnoreComment(where, kFrozenSwitchCode) ||
        (declaration.file == line.file &&
         hasIgnoreComment(placeOnLine(source, declaration.number, {}), kFrozenSwitchCode)))
      continue;
    errors.push_back(frozenSwitchError(read, where));
  }
  return errors;
}

}  // namespace kflags
