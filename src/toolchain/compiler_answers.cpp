#include "compiler_answers.h"

#include <charconv>

#include "include_path.h"
#include "installation.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

std::string_view withoutReturn(std::string_view line) { return line.substr(0, line.find('\r')); }

std::optional<std::string> after(std::string_view line, std::string_view start) {
  return line.starts_with(start) ? std::optional<std::string>(line.substr(start.size()))
                                 : std::nullopt;
}

// The line on which the driver starts cc1, cc1plus or `clang -cc1`.
bool isCompilerProper(std::string_view line) {
  return line.starts_with(' ') && has(line, "cc1") && has(line, " -E ");
}

// GCC quotes the words that its driver got, but not those that it passes on.
std::string withSpacesQuoted(std::string line, const Strings& driverWords) {
  for (const std::string& word : driverWords) {
    if (has(word, " "))
      line = replaceAll(line, joined(' ', word, ' '), joined(' ', shellQuote(word), ' '));
  }
  return line;
}

void readCompilerProper(std::string_view line, CompilerFacts& facts) {
  const Strings words = shellSplit(withSpacesQuoted(std::string(line), facts.driverWords));
  addOnce(facts.programs, words[0]);
  if (words.size() > 1 && words[1] == "-cc1") facts.driver = words[0];
  facts.properWords.assign(words.begin() + 1, words.end());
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

// The last of the option and its negation counts.
bool shortensSystemPaths(std::string_view output, const Strings& properWords) {
  bool shortens = !has(output, "--disable-canonical-system-headers");
  for (const std::string& word : properWords) {
    if (word.ends_with("canonical-system-headers")) shortens = !word.starts_with("-fno-");
  }
  return shortens;
}

void readVersion(std::string_view line, std::string_view label, int& version) {
  if (const size_t at = line.find(label); at != std::string_view::npos)
    std::from_chars(line.data() + at + label.size(), line.data() + line.size(), version);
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

Strings linesAfter(std::string_view output, std::string_view label) {
  Strings found;
  while (!output.empty()) {
    if (const auto rest = after(withoutReturn(takeLine(output)), label)) found.push_back(*rest);
  }
  return found;
}

size_t readVerboseOutput(std::string_view output, const Command& command, CompilerFacts& facts) {
  size_t passes = 0;
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view line = withoutReturn(takeLine(rest));
    if (isCompilerProper(line)) {
      readCompilerProper(line, facts);
      ++passes;
    } else if (const auto name = after(line, "COLLECT_GCC=")) {
      facts.driver = findProgram(*name).value_or("");
      if (!facts.driver.empty()) addOnce(facts.programs, facts.driver);
    } else if (const auto words = after(line, "COLLECT_GCC_OPTIONS=")) {
      facts.driverWords = shellSplit(*words);
    } else if (const auto specs = after(line, "Reading specs from ")) {
      addOnce(facts.programs, *specs);
      facts.readsConfiguration = true;
    } else if (const auto path = after(line, "Configuration file: ")) {
      readClangConfiguration(joinPath(command.folder, *path), facts);
    } else if (line.starts_with("ignoring duplicate directory")) {
      // That moves a folder back in the search, and may be true in only one checkout.
      append(facts.description, line, '\n');
    } else if (has(line, " version ") && !line.starts_with(' ') && !line.starts_with("ignoring ")) {
      append(facts.description, line, '\n');
      if (line.starts_with("gcc version ")) readVersion(line, " version ", facts.gccVersion);
      readVersion(line, "clang -cc1 version ", facts.clangVersion);
    }
  }
  readSearchLists(output, command.folder, facts);
  if (facts.gccVersion > 0 && !facts.driver.empty()) {
    facts.shortensSystemPaths = shortensSystemPaths(output, facts.properWords);
    facts.watchedPaths = gccSearchedPaths(output, command, facts);
  } else if (facts.clangVersion > 0) {
    facts.watchedPaths = clangSearchedPaths(output, command);
  }
  return passes;
}

LinkerFacts readLinkPlan(std::string_view output, const std::string& compiler,
                         const std::string& scratch) {
  LinkerFacts facts{{compiler}};
  Strings words;
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view line = withoutReturn(takeLine(rest));
    if (line.starts_with(' ')) words = shellSplit(line);
    if (const auto name = after(line, "COLLECT_GCC="))
      facts.driver = findProgram(*name).value_or("");
    if (line.starts_with("InstalledDir: ") && has(fileName(realPath(compiler)), "clang"))
      facts.driver = compiler;
  }
  if (words.empty()) return facts;
  std::string linker = "ld";  // GCC's collect2 looks for it.
  for (const std::string& word : words) {
    if (const auto folder = after(word, "-L"); folder && isAbsolute(*folder))
      addOnce(facts.folders, realPath(*folder));
    if (const auto name = after(word, "-l")) addOnce(facts.libraries, *name);
    if (const auto name = after(word, "-fuse-ld=")) linker = "ld." + *name;
    if (!has(word, scratch)) append(facts.description, word, '\n');
  }
  for (const std::string& name : {words[0], linker}) {
    if (const std::optional<std::string> path = findProgram(name)) addOnce(facts.programs, *path);
  }
  return facts;
}

}  // namespace kflags
