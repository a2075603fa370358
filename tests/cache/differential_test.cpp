// Whenever the tiers that start no process say "the same", a real preprocessor must agree. Here the
// preprocessor's text of two passes stands in for the object.
#include <utility>

#include "kflags/cache/cache.h"
#include "kflags/emit/config_header.h"
#include "kflags/project/variant_symbols.h"
#include "kflags/scan/depfile.h"
#include "random_headers.h"

namespace kflags {
namespace {

struct Tally {
  size_t cases = 0;
  size_t reused = 0;
  size_t byDirectives = 0;  // Of those, where the names could not have said so.
};

// Neither line ends nor the width of a blank reach the compiler.
std::string withPlainBlanks(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (!isSpace(c) || (!plain.empty() && plain.back() != ' ')) plain += isSpace(c) ? ' ' : c;
  }
  return plain;
}

class ComparedProject : public Sandbox {
 public:
  ComparedProject(unsigned seed, Strings words, CompilerFacts facts)
      : project_(seed), words_(std::move(words)), facts_(std::move(facts)) {
    facts_.searchFolders.push_back(*this / "sys");
    facts_.plannedWords = {strf("-D{}=2", RandomHeaders::kPassMacro)};
  }

  void run(size_t changes, Tally& tally) {
    // What does not preprocess leaves nothing to compare with.
    if (!build(nullptr)) return;
    for (size_t i = 0; i < changes; ++i) {
      const RandomHeaders before = project_;
      INFO(project_.change());
      ++tally.cases;
      if (build(&tally)) continue;
      const RandomHeaders failed = std::exchange(project_, before);
      project_.continueFrom(failed);
    }
  }

 private:
  // Leaves the text in `output`, and the files of both passes in `depfile`.
  ProcessResult preprocess(const Strings& start, const std::string& output,
                           const std::string& depfile) const {
    ProcessResult all;
    all.exitCode = 0;
    std::string text;
    Strings files;
    for (const std::string& pass : {std::string("-DOTHER_PASS"), facts_.plannedWords[0]}) {
      Strings args = start;
      extend(args, {pass, "-isystem", *this / "sys", "-E", "-P", "-MD", "-MF", depfile, "-o",
                    output, "a.cpp"});
      ProcessResult one = runProcess({args, folder});
      if (!one.ok()) return one;
      all.output += one.output;
      text += withPlainBlanks(readFile(output)) + "\n";
      for (const std::string& file : parseDepfile(readFile(depfile))) addOnce(files, file);
    }
    writeFile(output, text);
    writeFile(depfile, "unit: " + join(files, " "));
    return all;
  }

  // False if it does not preprocess.
  bool build(Tally* tally) {
    std::string shown = project_.manifest();
    for (const auto& [path, text] : project_.files()) {
      writeFileIfChanged(*this / path, text);
      append(shown, "\n== ", path, '\n', text);
    }
    INFO(shown);
    const Variant variant =
        resolve(std::make_shared<Manifest>(readManifest("flags.json", project_.manifest())), {},
                environmentVariable);
    const Definitions definitions(variant);
    const SwitchSet switches{symbolsOf(definitions, Backend::kHost), "gen", "app_config.h",
                             // Its constants count only where they are named.
                             withoutCode(literalPart(definitions))};
    writeFileIfChanged(*this / "gen/app_config.h", switches.headerText);

    CompileCommand compiler({Options(), Language::kCxx, Product::kObject, &gccDriver()}, words_,
                            folder);
    compiler.learn(facts_, false);
    Console console(ErrorFormat::kGcc, Color::kOff);
    Store store(root / "cache", Store::Access::kReadWrite, console);
    Cache cache(folder, store);
    CompileSetup setup(compiler, switches, {}, cache.files);
    setup.limits.textDecides = false;
    const Strings start = setup.start(Goal::kCompile);
    const auto runner = [&](const Command& asked, const Watcher& /*watcher*/) {
      const auto after = [&](const char* option) {
        return *(std::find(asked.args.begin(), asked.args.end(), option) + 1);
      };
      if (contains(asked.args, "-c")) return preprocess(start, after("-o"), after("-MF"));
      Command listing = asked;
      extend(listing.args, {"-isystem", *this / "sys"});
      return runProcess(listing);
    };
    const CompileResult result = cache.units.compile({setup, "a.cpp", root / "a.o"}, runner);
    cache.files.save();
    if (tally == nullptr || result.state != CompileResult::State::kReused)
      return result.state != CompileResult::State::kFailed;

    ++tally->reused;
    if (result.isByDirectives) ++tally->byDirectives;
    const ProcessResult real = preprocess(start, root / "real.ii", root / "real.d");
    INFO(real.output);
    REQUIRE(real.ok());
    REQUIRE(readFile(root / "a.o") == readFile(root / "real.ii"));
    // A line of the config header has another number in each variant.
    const bool quotesHeader = has(real.output, "app_config.h");
    REQUIRE(occurrences(result.messages, "warning:") == occurrences(real.output, "warning:"));
    if (!quotesHeader) REQUIRE(result.messages == real.output);
    return true;
  }

  static std::string withoutCode(std::string_view header) {
    std::string directives;
    for (const std::string_view line : split(header, '\n'))
      append(directives, line.starts_with('#') || directives.ends_with("\\\n") ? line : "", '\n');
    return directives;
  }

  RandomHeaders project_;
  Strings words_;
  CompilerFacts facts_;
};

size_t numberFrom(const char* variable, size_t otherwise) {
  const std::optional<std::string> text = environmentVariable(variable);
  return text ? std::stoul(*text) : otherwise;
}

TEST_CASE("where the directives say that a unit is the same, the preprocessor agrees") {
  constexpr size_t kChangesOfOneProject = 10;
  std::vector<std::pair<Strings, CompilerFacts>> compilers;
  for (const char* line : {"g++", "g++ -Wall", "g++ -std=c++11", "g++ -fopenmp -Wundef",
                           "g++ -fopenmp", "clang++ -fopenmp"}) {
    Strings words = shellSplit(line);
    words[0] = requiredProgram(words[0], "the test");
    words.emplace_back("-Iinc");
    compilers.emplace_back(words, gccDriver().probe({words, currentFolder()}, Language::kCxx));
  }
  Tally tally;
  size_t projects = 0;
  const size_t cases = numberFrom("KFLAGS_TEST_CASES", 400);
  for (auto seed = static_cast<unsigned>(numberFrom("KFLAGS_TEST_SEED", 1)); tally.cases < cases;
       ++seed) {
    const auto& [words, facts] = compilers[seed % compilers.size()];
    INFO("seed " << seed << ": " << join(words, " "));
    ComparedProject(seed, words, facts).run(kChangesOfOneProject, tally);
    // Otherwise a header that never preprocesses would keep this going for ever.
    REQUIRE(++projects <= cases);
  }
  WARN(strf("{} cases, {} reused, {} of them by their directives", tally.cases, tally.reused,
            tally.byDirectives));
  CHECK(tally.byDirectives > tally.cases / 4);
}

}  // namespace
}  // namespace kflags
