#include "compiler_answers.h"

#include <charconv>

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

void readCompilerProper(std::string_view line, CompilerFacts& facts) {
  const Strings words = shellSplit(line);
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

// Notes the options of a planned compile that may define macros, and that the probe did not have.
void notePlannedWords(const Strings& words, const Strings& probed, CompilerFacts& facts) {
  for (size_t i = 0; i < words.size(); ++i) {
    const bool isSplit = (words[i] == "-D" || words[i] == "-U") && i + 1 < words.size();
    const std::string word = isSplit ? words[i] + words[i + 1] : words[i];
    const bool isMacro = word.starts_with("-D") || word.starts_with("-U");
    const bool mayDefine = isMacro || word.starts_with("-O") || word.starts_with("-f") ||
                           word.starts_with("-m") || word.starts_with("-std") || word == "-pthread";
    if (mayDefine && !contains(probed, word) && !(isMacro && contains(probed, word.substr(2))))
      addOnce(facts.plannedWords, word);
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

size_t readVerboseOutput(std::string_view output, CompilerFacts& facts) {
  size_t passes = 0;
  bool inSearchList = false;
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view line = withoutReturn(takeLine(rest));
    if (line.ends_with("search starts here:") || line == "End of search list.") {
      inSearchList = line.ends_with(':');
    } else if (inSearchList) {
      addOnce(facts.searchFolders, std::string(trim(line)));
    } else if (line.starts_with("ignoring ") && line.ends_with('"')) {
      // It does not exist, or is the same as another. Either may change.
      const std::string_view quoted = line.substr(line.find('"') + 1);
      addOnce(facts.searchFolders, std::string(quoted.substr(0, quoted.size() - 1)));
    } else if (isCompilerProper(line)) {
      readCompilerProper(line, facts);
      ++passes;
    } else if (const auto name = after(line, "COLLECT_GCC=")) {
      facts.driver = findProgram(*name).value_or("");
      if (!facts.driver.empty()) addOnce(facts.programs, facts.driver);
    } else if (const auto words = after(line, "COLLECT_GCC_OPTIONS=")) {
      facts.driverWords = shellSplit(*words);
    } else if (const auto specs = after(line, "Reading specs from ")) {
      addOnce(facts.programs, *specs);
    } else if (const auto settings = after(line, "Configuration file: ")) {
      addOnce(facts.programs, *settings);
    } else if (has(line, " version ")) {
      append(facts.description, line, '\n');
      if (const auto version = after(line, "gcc version "))
        std::from_chars(version->data(), version->data() + version->size(), facts.gccVersion);
    }
  }
  return passes;
}

std::string readCompilePlan(Command command, const Strings& arguments, CompilerFacts& facts) {
  const TempFolder scratch{scratchParent()};
  extend(command.args, arguments);
  // The source is not last, as it is in a real compile, so a wrapper's log can tell the two apart.
  extend(command.args, {"-o", scratch / "unit.o", "-c"});
  extend(command.environment, temporariesIn(scratch.path()));
  command.environment.emplace_back("LC_ALL=C");
  std::string output = runProcess(command).output;
  const Strings probed = facts.properWords;
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view line = takeLine(rest);
    const Strings words = shellSplit(line);
    if ((line.starts_with(' ') && has(line, "cc1")) ||
        (line.starts_with("#$ ") && has(line, " -E ")))
      notePlannedWords(words, probed, facts);
    if (line.starts_with(' ') && has(line, "cc1")) extend(facts.properWords, words);
    const bool isCommand = line.starts_with(' ') || line.starts_with("#$ ");
    if (!isCommand || line.starts_with("#$ PATH=") || line.starts_with("#$ LD_LIBRARY_PATH="))
      continue;
    for (const std::string& word : words) {
      if (!has(word, scratch.path()) && !has(word, "tmpxft_") && !has(word, "-compilation-dir"))
        append(facts.description, word, '\n');
    }
  }
  // Two answers must be equal, but each option has to keep a value.
  for (std::string& word : facts.properWords) {
    if (has(word, scratch.path())) word = kNullDevice;
  }
  return output;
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
