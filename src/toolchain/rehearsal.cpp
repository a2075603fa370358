#include "rehearsal.h"

#include <unordered_set>

#include "compiler_answers.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// The word after each of these is made from the name of the source or of the output.
constexpr std::array kNamingOptions = {"-main-file-name", "-dumpbase", "--orig_src_file_name",
                                       "--orig_src_path_name", "-auxbase"};

// clang passes these to a compile and not to a run of the preprocessor. They define no macro.
constexpr std::array kCodeGenerationOptions = {"-mrelax-",
                                               "-mllvm",
                                               "-mnoexecstack",
                                               "-massembler-",
                                               "-mincremental-linker-compatible",
                                               "-flto",
                                               "-fno-lto-unit",
                                               "-fsplit-lto-unit",
                                               "-fwhole-program-vtables",
                                               "-faddrsig",
                                               "-ffat-lto-objects",
                                               "-mdisable-fp-elim",
                                               "-main-file-name"};

// Two rehearsals of one command must be equal, also in two checkouts, and each option has to keep
// a value.
Strings withoutFileNames(Strings words, const std::string& source, const std::string& scratch) {
  // GCC passes these only for a source that has an extension, and for an output in a folder.
  for (const char* name : {"-dumpbase-ext", "-dumpdir"}) {
    if (const auto option = std::ranges::find(words, name); words.end() - option > 1)
      words.erase(option, option + 2);
  }
  for (size_t i = 1; i < words.size(); ++i) {
    std::string& word = words[i];
    const bool isName = word == source || contains(kNamingOptions, words[i - 1]) ||
                        words[i - 1].ends_with("-compilation-dir");
    if (isName || word.starts_with("--ident=") || has(word, scratch) || has(word, "tmpxft_") ||
        has(word, "-compilation-dir=")) {
      const bool isJoined = !isName && word.starts_with('-') && has(word, "=");
      word = (isJoined ? word.substr(0, word.find('=') + 1) : "") + kNullDevice;
    }
  }
  return words;
}

bool runsCompilerProper(const Strings& step) {
  return fileName(step[0]).starts_with("cc1") || (step.size() > 1 && step[1] == "-cc1");
}

// With the value of each -D and -U joined to it.
Strings optionsThatMayDefine(const Strings& words) {
  Strings options;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto startsWith = [&](const char* start) { return word.starts_with(start); };
    if ((word == "-D" || word == "-U") && i + 1 < words.size()) {
      options.push_back(word + words[++i]);
    } else if (std::ranges::any_of(std::array{"-D", "-U", "-O", "-f", "-m", "-std", "-pthread"},
                                   startsWith) &&
               std::ranges::none_of(kCodeGenerationOptions, startsWith) &&
               !has(word, "-compilation-dir") && !word.ends_with(kNullDevice)) {
      options.push_back(word);
    }
  }
  return options;
}

Strings namedFolders(const Strings& words) {
  Strings folders;
  for (const Argument& one : parseCommand(Tool::kPreprocessor, words).arguments) {
    if (one.role() == Role::kIncludeFolder || one.role() == Role::kSystemFolder)
      folders.push_back(one.value);
  }
  return folders;
}

// Notes what a step that preprocesses the source has and the probe had not.
void compareWithProbe(const Strings& step, const Strings& probed, CompilerFacts& facts) {
  const Strings known = optionsThatMayDefine(probed);
  const std::unordered_set<std::string_view> isKnown(known.begin(), known.end());
  for (const std::string& option : optionsThatMayDefine(step)) {
    if (!isKnown.contains(option)) addOnce(facts.plannedWords, option);
  }
  if (probed.empty()) return;  // cl.exe lists no folders to compare with.
  const std::unordered_set<std::string> searched(facts.searchFolders.begin(),
                                                 facts.searchFolders.end());
  for (const std::string& folder : namedFolders(step)) {
    if (searched.contains(folder)) continue;
    addOnce(facts.searchFolders, folder);
    facts.searchOrder = {};
  }
}

}  // namespace

EmptySource::EmptySource(Language language)
    : folder_(scratchParent()),
      path_(folder_ / (language == Language::kCuda ? "null.cu"
                       : language == Language::kC  ? "null.c"
                                                   : "null.cpp")) {
  writeFile(path_, "");
}

Strings nvccOptionsShownBy(const std::vector<Strings>& steps) {
  Strings options;
  for (const Strings& step : steps) {
    if (step.empty() || !step[0].ends_with("cicc")) continue;
    if (contains(step, "-generate-line-info")) addOnce(options, std::string("-lineinfo"));
    if (contains(step, "-g")) addOnce(options, std::string("-G"));
    if (contains(step, "--device-c")) addOnce(options, std::string("-rdc=true"));
  }
  return options;
}

Rehearsal runRehearsal(Command command, const Strings& options, const RehearsedSource& source) {
  const TempFolder scratch{scratchParent()};
  // On Windows, a tool may spell the folder's path with either kind of slash.
  const std::string scratchName(fileName(scratch.path()));
  extend(command.args, options);
  Strings words = source.words;
  std::erase(words, "--");
  extend(command.args, std::move(words));
  // A wrapper may go by the output's path, but must not get the chance to write to that file.
  const std::string output =
      strf("{}/{}", scratch.path(),
           source.output.empty() ? "unit.o" : replaceAll(source.output, "..", "__"));
  // The source is not last, as it is in a real compile, so a wrapper's log can tell the two apart.
  extend(command.args, {"-o", output, "-c"});
  extend(command.environment, temporariesIn(scratch.path()));
  command.environment.emplace_back("LC_ALL=C");
  Rehearsal rehearsal{runProcess(command).output};
  for (std::string_view rest = rehearsal.output; !rest.empty();) {
    std::string_view line = takeLine(rest);
    if (!line.starts_with(' ') && !line.starts_with("#$ ")) continue;
    if (line.starts_with("#$ PATH=") || line.starts_with("#$ LD_LIBRARY_PATH=")) continue;
    if (line.starts_with('#')) line.remove_prefix(2);
    Strings step = shellSplit(line);
    if (step.empty() || step[0] == "(in-process)") continue;
    rehearsal.steps.push_back(withoutFileNames(std::move(step), source.path, scratchName));
  }
  return rehearsal;
}

Rehearsal rehearseGccLike(const Command& command, Strings options, const RehearsedSource& source) {
  options.emplace_back("-###");
  Rehearsal rehearsal = runRehearsal(command, options, source);
  for (const Strings& step : rehearsal.steps) {
    const bool isBare = fileName(step[0]) == step[0];
    addOnce(rehearsal.programs, isBare ? step[0] : joinPath(command.folder, step[0]));
  }
  if (rehearsal.steps.empty()) rehearsal.programs = {"as"};  // What GCC runs by default.
  return rehearsal;
}

void addRehearsal(const Rehearsal& rehearsal, CompilerFacts& facts) {
  const Strings probed = facts.properWords;
  for (const Strings& step : rehearsal.steps) {
    append(facts.description, join(step, "\n"), '\n');
    // nvcc preprocesses in steps of their own, and compiles the text that those give.
    const bool isProper = runsCompilerProper(step);
    if (isProper ? !rehearsal.compilesText : contains(step, "-E"))
      compareWithProbe(step, probed, facts);
    if (isProper && !rehearsal.compilesText) extend(facts.properWords, step);
    for (size_t i = 1; i < step.size(); ++i) {
      if (step[i - 1].starts_with("-mlink-b")) addOnce(facts.programs, step[i]);
    }
  }
  if (rehearsal.hasSeveralPasses) {
    std::erase_if(facts.plannedWords, [](const std::string& word) {
      return !word.starts_with("-D") && !word.starts_with("-U");
    });
  }
  extend(facts.driverWords, rehearsal.driverWords);
  for (const std::string& name : rehearsal.programs) {
    if (const std::optional<std::string> path = findProgram(name)) addOnce(facts.programs, *path);
    if (fileName(name) != name) continue;
    for (const std::string& path : pathsTriedFor(name)) addOnce(facts.watchedPaths, path);
  }
}

std::optional<Language> rehearsedLanguage(const Rehearsal& rehearsal) {
  const auto step = std::ranges::find_if(rehearsal.steps, runsCompilerProper);
  if (step == rehearsal.steps.end()) return std::nullopt;
  const auto option = std::ranges::find(*step, "-x");
  const std::string_view name = step->end() - option > 1 ? option[1] : fileName(step->front());
  if (name == "c" || name == "cc1" || name == "cc1.exe") return Language::kC;
  if (name == "c++" || name == "cc1plus" || name == "cc1plus.exe") return Language::kCxx;
  return std::nullopt;
}

}  // namespace kflags
