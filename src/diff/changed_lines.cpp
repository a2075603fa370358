#include "kflags/diff/changed_lines.h"

#include <charconv>

#include "kflags/diff/git_repository.h"
#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// `header` is "@@ -3,2 +4,5 @@", where a missing count is 1.
void addHunk(std::string_view header, LineChanges& change) {
  const std::string_view range = header.substr(header.find(" +") + 2);
  int first = 0;
  int count = 1;
  const char* const next = std::from_chars(range.begin(), range.end(), first).ptr;
  if (*next == ',') std::from_chars(next + 1, range.end(), count);
  if (count == 0) change.deletions.push_back(first);
  for (int line = first; line < first + count; ++line) change.lines.push_back(line);
}

// The path after "+++ ". Git quotes one that has unusual characters, as C does, and puts a tab
// after one that has a space.
std::string pathInPatch(std::string_view text) {
  if (text.ends_with('\t')) text.remove_suffix(1);
  if (!text.starts_with('"')) return std::string(text);
  constexpr std::string_view kLetters = "abtnvfr";  // For the characters from 7 on.
  std::string path;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] != '\\') {
      path += text[i];
    } else if (isDigit(text[++i])) {
      int byte = 0;
      std::from_chars(&text[i], &text[i] + 3, byte, 8);
      path += static_cast<char>(byte);
      i += 2;
    } else {
      path += contains(kLetters, text[i]) ? static_cast<char>(7 + kLetters.find(text[i])) : text[i];
    }
  }
  return path;
}

}  // namespace

std::map<std::string, LineChanges> changesSince(const std::string& revision,
                                                const std::string& folder) {
  const GitRepository repository = GitRepository::around(folder);
  const ProcessResult commit = repository.attempt(
      {"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (!commit.ok()) {
    throw Error(strf("git knows no revision '{}'", revision),
                "name one commit, such as HEAD^; a shallow clone may have to fetch it");
  }
  // Unlike `git diff`, this does not write the index, and has few settings that change its output.
  const std::string patch = repository.run(
      {"diff-index", "-p", "-U0", "--no-renames", "--text", "--no-prefix", "--no-ext-diff",
       "--no-textconv", "--submodule=diff", std::string(trim(commit.output)), "--"});
  std::map<std::string, LineChanges> changes;
  LineChanges* current = nullptr;
  bool isInHunks = false;  // There a line that starts with "+++ " is an added one.
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("diff --git ")) {
      isInHunks = false;
      current = nullptr;
    } else if (!isInHunks && line.starts_with("+++ ") && line != "+++ /dev/null") {
      current = &changes[joinPath(repository.workTree, pathInPatch(line.substr(4)))];
    } else if (line.starts_with("@@ -")) {
      isInHunks = true;
      if (current != nullptr) addHunk(line, *current);
    }
  }
  for (const std::string& path :
       repository.records({"ls-files", "-z", "--others", "--exclude-standard"}))
    changes[joinPath(repository.workTree, path)].isNew = true;
  return changes;
}

}  // namespace kflags
