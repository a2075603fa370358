#include "probe.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

std::string_view withoutReturn(std::string_view line) { return line.substr(0, line.find('\r')); }

// The line on which the driver starts cc1, cc1plus or `clang -cc1`.
bool isCompilerProper(std::string_view line) {
  return line.starts_with(' ') && has(line, "cc1") && has(line, " -E ");
}

void readCompilerProper(std::string_view line, CompilerFacts& facts) {
  const Strings words = shellSplit(line);
  facts.programs.push_back(words[0]);
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "-D" && i + 1 < words.size()) {
      facts.macros.push_back(words[i + 1]);
    } else if (words[i].starts_with("-D")) {
      facts.macros.push_back(words[i].substr(2));
    }
    // clang names the current folder here, which must not keep checkouts from sharing objects.
    if (!has(words[i], "-compilation-dir")) append(facts.description, words[i], '\n');
  }
}

}  // namespace

// `-v` lists too much to show whole when it fails.
Error refusal(const std::string& program, const ProcessResult& result) {
  Diagnostic error(
      {}, strf("{} does not work with these options (exit code {})", program, result.exitCode));
  std::string_view last;
  for (std::string_view rest = result.output; !rest.empty();) {
    const std::string_view line = takeLine(rest);
    if (line.starts_with("#") || line.starts_with("Configured") || line.starts_with(' ')) continue;
    if (has(line, "error") || has(line, "fatal")) error.note({}, std::string(line));
    if (!line.empty()) last = line;
  }
  if (error.notes.empty() && !last.empty()) error.note({}, std::string(last));
  return Error(error);
}

void readVerboseOutput(std::string_view output, CompilerFacts& facts) {
  bool inSearchList = false;
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view line = withoutReturn(takeLine(rest));
    if (line.ends_with("search starts here:") || line == "End of search list.") {
      inSearchList = line.ends_with(':');
    } else if (inSearchList) {
      addOnce(facts.searchFolders, std::string(trim(line)));
    } else if (line.starts_with("ignoring nonexistent directory \"")) {
      addOnce(facts.searchFolders, shellSplit(line).back());
    } else if (isCompilerProper(line)) {
      readCompilerProper(line, facts);
    } else if (line.starts_with("COLLECT_GCC=")) {
      if (auto driver = findProgram(std::string(line.substr(line.find('=') + 1)))) {
        addOnce(facts.programs, *driver);
      }
    } else if (has(line, " version ")) {
      append(facts.description, line, '\n');
    }
  }
}

}  // namespace kflags
