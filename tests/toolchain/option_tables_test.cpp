// Tries the rows of the option tables on the real compilers. A row that stands for a family, such
// as -m, is tried with each member that the compiler lists.
#include <set>
#include <utility>

#include "harness.h"
#include "kflags/toolchain/command_parser.h"

namespace kflags {
namespace {

void checkNoFaults(const Strings& faults) {
  INFO(join(faults, "\n"));
  CHECK(faults.empty());
}

struct TriedCompiler {
  std::string program;
  Tool tool;
  Family family;
  Strings fixedOptions;
};

// One option as a user would write it, and what its row says of it.
struct TriedOption {
  Strings words;
  Argument argument;
};

using TriedOptions = std::vector<TriedOption>;

// A value for each option that "1" does not suit.
std::string sampleValue(const std::string& name) {
  static const std::map<std::string, std::string> kSamples = {
      {"-target", "x86_64-linux-gnu"},
      {"--target=", "x86_64-linux-gnu"},
      {"-flto=", "thin"},
      {"-fopenmp=", "libomp"},
      {"-gz=", "zlib"},
      {"-fsanitize-trap=", "undefined"},
      {"-mfpmath=", "sse"},
      {"-mcmodel=", "large"},
      {"-fsanitize=", "address,undefined"},
      {"-fsanitize-coverage=", "trace-pc"},
      {"-ffile-prefix-map=", "a=b"},
      {"-fdebug-prefix-map=", "a=b"},
      {"-fmacro-prefix-map=", "a=b"},
      {"-march=", "x86-64-v2"},
      {"-mtune=", "generic"},
      {"-mthread-model", "posix"},
      {"-meabi", "gnu"},
      {"-ffp-contract=", "off"},
      {"-fvisibility=", "hidden"},
      {"-ftls-model=", "initial-exec"},
      {"-fexec-charset=", "UTF-8"},
      {"-finput-charset=", "UTF-8"},
      {"-ftrivial-auto-var-init=", "pattern"},
      {"-fzero-call-used-regs=", "all"},
      {"-fprofile-update=", "atomic"},
      {"-fdiagnostics-color=", "always"},
      {"-ftemplate-depth=", "99"},
      {"-ftemplate-depth", "99"},
      {"-fbracket-depth=", "99"},
      {"-fmax-include-depth=", "99"},
      {"--param", "inline-unit-growth=9"},
      {"-arch", "sm_80"},
      {"-code", "sm_80"},
      {"-gencode", "arch=compute_80,code=sm_80"},
      {"-ccbin", "g++"},
      {"-e", "_Z6kernelPi"},
      {"-rdc", "true"},
      {"-fmad", "false"},
      {"-ftz", "true"},
      {"-prec-div", "false"},
      {"-prec-sqrt", "false"},
      {"-maxrregcount", "64"},
      {"-cudart", "shared"},
      {"-m", "64"},
      {"-Werror", "reorder"},
      {"-default-stream", "per-thread"},
      {"-brief-diag", "true"},
      {"-dopt", "on"},
      {"-Ofc", "min"},
      {"-opt-info", "inline"},
      {"-cudadevrt", "none"},
      {"-compress-mode", "size"},
      {"-sanitize", "memcheck"},
      {"-device-stack-protector", "true"},
      {"-static-global-template-stub", "false"},
      {"-device-entity-has-hidden-visibility", "false"}};
  const auto found = kSamples.find(name);
  return found != kSamples.end() ? found->second : "1";
}

Argument asParsed(const TriedCompiler& compiler, const Strings& words) {
  Argument argument = parseCommand(compiler.tool, words).arguments[0];
  settleFamily(argument, compiler.family);
  return argument;
}

// The names of the options that GCC or clang offers to a shell's completion.
std::set<std::string> completedNames(const TriedCompiler& compiler) {
  const bool isGcc = compiler.family == Family::kGcc;
  const std::string listing =
      runProcess({{compiler.program, isGcc ? "--completion=-" : "--autocomplete=-"}}).output;
  std::set<std::string> names;
  for (std::string_view line : split(listing, '\n')) {
    line = line.substr(0, line.find_first_of(" \t"));
    if (has(line, "=")) line = line.substr(0, line.find('=') + 1);
    if (line.starts_with('-')) names.emplace(line);
  }
  return names;
}

// Those that a row covers, out of these names and the table's own.
TriedOptions knownOptions(const TriedCompiler& compiler, std::set<std::string> names) {
  for (const OptionFacts& row : optionRows(compiler.tool)) {
    for (const std::string_view name : split(row.names, ' ')) names.emplace(name);
  }
  TriedOptions options;
  for (const std::string& name : names) {
    if (name == "--" || name.starts_with("-Wno-") || name.starts_with("-mno-")) continue;
    Strings words = {name.ends_with('=') ? name + sampleValue(name) : name};
    if (asParsed(compiler, words).values.empty()) words.push_back(sampleValue(name));
    const Argument argument = asParsed(compiler, words);
    if (argument.role() != Role::kUnknown) options.push_back({words, argument});
  }
  return options;
}

// Drops the options that an error names. False if it names none.
bool dropRejected(TriedOptions& options, const std::string& messages) {
  std::string errors;
  for (const std::string_view line : split(messages, '\n')) {
    if (has(line, "error") || has(line, "fatal"))
      append(errors, line.substr(0, line.find("did you mean")), '\n');
  }
  return std::erase_if(options, [&](const TriedOption& one) {
           const std::string& word = one.words[0];
           const std::string name = word.substr(0, word.find('=', 1));
           const Strings mentions = {"'" + word + "'",
                                     "'" + word + " ",
                                     "(" + word + ")",
                                     "'" + name + "'",
                                     "'" + name + " ",
                                     "'" + name + "='",
                                     "'" + name.substr(1) + "='",
                                     " " + name + "="};
           return std::ranges::any_of(mentions,
                                      [&](const std::string& text) { return has(errors, text); });
         }) > 0;
}

// Compiles one source twice with each option. Whatever the row says does not matter differs between
// the two compiles: the folder, the name of the output, and a macro that no code reads.
class RowTrial {
 public:
  explicit RowTrial(TriedCompiler compiler) : compiler_(std::move(compiler)) {}

  void run(const TriedOptions& options, const Strings& context) {
    constexpr size_t kBatchSize = 64;
    context_ = context;
    std::map<Effects, TriedOptions> batches;
    for (const TriedOption& option : options) {
      const Effects effects = option.argument.effects;
      // Nothing is reused across outputs with these, so their rows claim nothing more.
      if (option.argument.role() != Role::kPlain || (effects & (kWritesMore | kReadsUnseen)) != 0)
        continue;
      // These replace the compile, or print the whole command. The launcher runs them unchanged.
      if (contains(std::array{"-v", "--verbose"}, option.words[0])) continue;
      const Effects claims = (effects & kKeepsUnused) |
                             (contains(context, "-g") ? kRecordsFolder : effects & kRecordsFolder);
      TriedOptions& batch = batches[claims];
      batch.push_back(option);
      if (batch.size() == kBatchSize) tryBatch(std::exchange(batch, {}), claims);
    }
    for (const auto& [claims, batch] : batches) tryBatch(batch, claims);
  }

  size_t accepted = 0;
  Strings faults;

 private:
  struct Outcome {
    ProcessResult result;
    std::string object = {};
    Strings furtherFiles = {};
  };

  Outcome compile(const TriedOptions& options, const std::string& folderName,
                  const std::string& output, const std::string& macro) const {
    const std::string folder = root_ / folderName;
    removeAll(folder);
    writeFile(folder + "/unit.cpp",
              "#pragma message(\"a message\")\n"
              "const char* file() { return __FILE__; }\n"
              "static int twice(int x) { return 2 * x; }\n"
              "int sum(int* a, int n) { int s = 0; while (n--) s += twice(a[n]); return s; }\n"
              "#ifdef __CUDACC__\n__global__ void kernel(int* a) { *a += 1; }\n#endif\n");
    Strings args = {compiler_.program};
    extend(args, context_);
    for (const TriedOption& option : options) extend(args, option.words);
    extend(args, compiler_.fixedOptions);
    extend(args, {macro, "-c", "unit.cpp", "-o", output});
    Outcome outcome{runProcess({args, folder, {"LC_ALL=C", "PWD=" + folder}})};
    outcome.object = tryReadFile(joinPath(folder, output)).value_or("");
    for (const FolderEntry& entry : listFolder(folder)) {
      if (entry.name != "unit.cpp" && entry.name != output)
        outcome.furtherFiles.push_back(entry.name);
    }
    return outcome;
  }

  // What the rows fail to say; empty if they are right.
  [[nodiscard]] std::string faultOf(const TriedOptions& options, Effects claims,
                                    const Outcome& first) const {
    if (!first.furtherFiles.empty()) return "writes " + join(first.furtherFiles, " ");
    const Outcome second =
        compile(options, (claims & kRecordsFolder) != 0 ? "one" : "another", "second.o",
                (claims & kKeepsUnused) != 0 ? "-DUNREAD=1" : "-DUNREAD=2");
    if (second.object != first.object) return "gives another object";
    return second.result.output != first.result.output ? "gives other messages" : "";
  }

  void tryBatch(TriedOptions options, Effects claims) {
    if (options.empty()) return;
    const Outcome first = compile(options, "one", "first.o", "-DUNREAD=1");
    if (!first.result.ok() && dropRejected(options, first.result.output))
      return tryBatch(options, claims);
    const std::string fault = first.result.ok() ? faultOf(options, claims, first) : "";
    if (first.result.ok() && fault.empty()) {
      accepted += options.size();
    } else if (options.size() > 1) {
      const auto middle = options.begin() + std::ssize(options) / 2;
      tryBatch({options.begin(), middle}, claims);
      tryBatch({middle, options.end()}, claims);
    } else if (!fault.empty()) {
      faults.push_back(strf("{} {} {}", join(context_, " "), join(options[0].words, " "), fault));
    }
  }

  TriedCompiler compiler_;
  TempFolder root_;
  Strings context_;
};

// The options that take the next word as their value where their row says not, or the other way
// round. Both drivers name each input file that is not there.
Strings wrongArities(const TriedCompiler& compiler, TriedOptions options) {
  if (options.empty()) return {};
  const auto marker = [](size_t index) { return strf("next{}.o", index); };
  Strings args = {compiler.program, "-###", "-c"};
  for (size_t i = 0; i < options.size(); ++i) extend(args, {options[i].words[0], marker(i)});
  args.push_back(marker(options.size()));
  const TempFolder folder;
  const std::string output = runProcess({args, folder.path(), {"LC_ALL=C"}}).output;
  const auto isInput = [&](size_t index) {
    return has(output, marker(index) + ": linker input") ||
           has(output, "file or directory: '" + marker(index));
  };
  // GCC stops at an option that it rejects.
  if (!isInput(options.size())) {
    if (dropRejected(options, output)) return wrongArities(compiler, options);
    if (options.size() == 1) return {};
    const auto middle = options.begin() + std::ssize(options) / 2;
    Strings wrong = wrongArities(compiler, {options.begin(), middle});
    extend(wrong, wrongArities(compiler, {middle, options.end()}));
    return wrong;
  }
  Strings wrong;
  for (size_t i = 0; i < options.size(); ++i) {
    TriedOptions one = {options[i]};
    const bool takesNext = options[i].words.size() == 2;
    if (takesNext == isInput(i) && !dropRejected(one, output)) wrong.push_back(options[i].words[0]);
  }
  return wrong;
}

void checkRowsOf(const std::string& program, Family family) {
  // Without a seed, GCC puts a random number into an object for link-time optimisation.
  const TriedCompiler compiler{program, Tool::kGcc, family, {"-frandom-seed=1"}};
  const std::set<std::string> listed = completedNames(compiler);
  TriedOptions options = knownOptions(compiler, listed);
  // GCC lists every option that it takes, and is slow to reject one.
  std::erase_if(options, [&](const TriedOption& one) {
    const std::string& word = one.words[0];
    return family == Family::kGcc && !listed.contains(word) &&
           !listed.contains(word.substr(0, word.find('=') + 1));
  });
  TriedOptions plain = options;
  // A mode changes what the driver says of its inputs, and -x what it takes them for.
  std::erase_if(plain, [](const TriedOption& one) {
    return one.argument.role() == Role::kMode || one.argument.role() == Role::kLanguage;
  });
  checkNoFaults(wrongArities(compiler, plain));

  // These fail with errors that do not name them, as they are for other processors or for HIP.
  std::erase_if(options, [](const TriedOption& one) {
    const std::string& word = one.words[0];
    return word.starts_with("-mips") || word == "-miamcu" || word == "--hip-link" ||
           one.argument.facts->key == "arch";
  });
  RowTrial trial(compiler);
  trial.run(options, {});
  CHECK(trial.accepted > 1000);
  // No warning or feature of a processor changes what debug information records.
  std::erase_if(options, [](const TriedOption& one) {
    return one.words[0].starts_with("-W") || one.argument.name == "-m";
  });
  trial.run(options, {"-g"});
  checkNoFaults(trial.faults);
}

TEST_CASE("each row of the table is true for GCC", "[slow]") { checkRowsOf("g++", Family::kGcc); }

TEST_CASE("each row of the table is true for clang", "[slow]") {
  checkRowsOf("clang++", Family::kClang);
}

TEST_CASE("each row of the table is true for a recent clang", "[.clang]") {
  checkRowsOf(environmentVariable("CUDACXX").value_or("clang++"), Family::kClang);
}

TEST_CASE("no option in nvcc's help is taken for another, or with the wrong arity") {
  const std::string help = runProcess({{"nvcc", "--help"}}).output;
  size_t known = 0;
  for (const std::string_view line : split(help, '\n')) {
    // "--include-path <path>,...     (-I)"
    const size_t bracket = line.rfind("(-");
    if (!line.starts_with("--") || bracket == std::string_view::npos) continue;
    const std::string_view form = trim(line.substr(0, bracket));
    for (const std::string_view name : {form.substr(0, form.find(' ')),
                                        line.substr(bracket + 1, line.rfind(')') - bracket - 1)}) {
      const Argument argument = parseCommand(Tool::kNvcc, {std::string(name), "x"}).arguments[0];
      if (argument.role() == Role::kUnknown) continue;
      INFO(line);
      ++known;
      CHECK(argument.name == name);
      // The help forgets the value of -MF.
      CHECK((argument.words.size() == 2) == (has(form, " ") || has(line, "(-MF)")));
    }
  }
  CHECK(known > 150);
}

TEST_CASE("each row of the table is true for nvcc", "[slow]") {
  // Unless nvcc keeps its own files, an object has the number of its process.
  const TriedCompiler nvcc{"nvcc", Tool::kNvcc, Family::kGcc,
                           shellSplit("-x cu --frandom-seed=1 --keep --keep-dir ..")};
  TriedOptions options = knownOptions(nvcc, {});
  // The help shows that the long names are aliases. Objects with debug information are never equal,
  // and the figures of ptxas include its time.
  std::erase_if(options, [](const TriedOption& one) {
    return one.words[0].starts_with("--") || (one.argument.effects & kRecordsFolder) != 0 ||
           contains(std::array{"-frandom-seed", "-res-usage"}, one.words[0]);
  });
  // A relocatable object is named after its source's path, which the cache knows apart from the
  // row.
  std::erase_if(options, [](const TriedOption& one) {
    return one.argument.facts->key == "rdc" || one.argument.facts->key == "rdc=true";
  });
  // These are at odds with other options, and each conflict would cost a dozen compiles to find.
  const auto isApart = [](const TriedOption& one) {
    return contains(split("-gen-opt-lto -reloc-ptx -code -gencode -e -ldir -target-dir", ' '),
                    one.words[0]);
  };
  RowTrial trial(nvcc);
  for (const TriedOption& option : options) {
    if (isApart(option)) trial.run({option}, {});
  }
  std::erase_if(options, isApart);
  trial.run(options, {});
  CHECK(trial.accepted > 40);
  checkNoFaults(trial.faults);
}

}  // namespace
}  // namespace kflags
