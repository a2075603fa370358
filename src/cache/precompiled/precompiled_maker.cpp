// Makes a precompiled header, and has the compiler show that it stands for a unit's first lines.
#include "kflags/scan/precompilable.h"
#include "kflags/support/stopwatch.h"
#include "kflags/toolchain/precompiling.h"
#include "precompiled/precompiled_lines.h"

namespace kflags {
namespace {

// What a sample unit has after its first lines. GCC's precompiled header brings a macro of the
// command or of the compiler back, if a header has only removed it.
std::string sampleCode(const Strings& removedMacros) {
  std::string code;
  for (const std::string& name : removedMacros) append(code, "#ifdef ", name, "\n#error\n#endif\n");
  return code + "typedef int kflags_sample;\n";
}

}  // namespace

// Each step returns why the lines are not precompiled, or nothing if it has gone well.
class PrecompiledLines::Maker {
 public:
  Maker(const CompileRequest& unit, const Opening& opening, UnitServices& services,
        const Runner& runner)
      : unit_(unit),
        command_(unit.setup.command),
        opening_(opening),
        services_(services),
        runner_(runner),
        made_(std::make_shared<PrecompiledLines>(unit.setup)),
        lines_{unit.setup, made_->folder_ / "kflags-first-lines", ""},
        sample_{unit.setup, made_->folder_ / "kflags-sample", ""} {
    if (!opening.ownFolder.empty()) folderWords_ = {"-iquote", opening.ownFolder};
  }

  Precompilation make(size_t leastCode) && {
    std::string& obstacle = result_.obstacle;
    obstacle = checkText(leastCode);
    if (obstacle.empty()) obstacle = compilePlainly();
    if (obstacle.empty()) obstacle = checkFiles();
    if (obstacle.empty()) obstacle = precompile();
    if (obstacle.empty()) obstacle = compareWithPlain();
    if (obstacle.empty()) result_.header = made_;
    return std::move(result_);
  }

 private:
  std::unique_ptr<CompilerRun> run(const CompileRequest& request, Goal goal,
                                   Strings precompiledWords = {}) {
    auto one = std::make_unique<CompilerRun>(request, goal, runner_);
    if (&request != &unit_) one->furtherWords = folderWords_;
    one->precompiledWords = std::move(precompiledWords);
    unit_.setup.compiler->run(*one, services_.sources());
    return one;
  }

  std::string listingOf(const CompileRequest& request) {
    const std::unique_ptr<CompilerRun> listing = run(request, Goal::kListDirectives);
    const Strings passes = listing->passes();
    return listing->isOk && passes.size() == 1 ? readFile(passes[0]) : "";
  }

  std::string checkText(size_t leastCode) {
    const std::string& text = opening_.lines.text;
    writeFile(lines_.source, text + text);
    const std::string twiceText = listingOf(lines_);
    if (twiceText.empty()) return "these lines cannot be preprocessed by themselves";
    const SplitListing twice(twiceText, lines_.source,
                             static_cast<uint32_t>(std::ranges::count(text, '\n')));
    result_.isTooSmall = twice.codeBytes() < leastCode;
    if (result_.isTooSmall) return "these lines hold too little code";
    if (!twice.endsWithoutEffect()) return "reading these lines again has an effect";
    if (std::string lost = twice.lostState(
            mayWarnOfPrivateFields(command_) ? PrivateFields::kWarnedOf : PrivateFields::kIgnored);
        !lost.empty())
      return lost;
    writeFile(sample_.source, text + sampleCode(twice.removedMacros()));

    const std::string unitText = listingOf(unit_);
    const SplitListing inUnit(unitText, unit_.source, opening_.lines.lastLine);
    if (!twice.startsLike(inUnit)) return "these lines give other text in another file";
    made_->renamesHeaders_ = precompilesWholePaths(command_) || !twice.spellsHeadersLike(inUnit);
    return {};
  }

  std::string compilePlainly() {
    writeFile(lines_.source, opening_.lines.text);
    const Stopwatch watch;
    plain_ = run(sample_, Goal::kCompile);
    plainMilliseconds_ = watch.milliseconds();
    if (!plain_->isOk || !plain_->messages.empty())
      return "the compiler fails or warns on these lines alone";
    made_->files_ = plain_->dependencies;
    std::erase(made_->files_, sample_.source);
    return {};
  }

  std::string checkFiles() {
    for (const std::string& file : made_->files_) {
      std::string obstacle = "cannot be read";
      viewFile(joinPath(command_.folder, file),
               [&](std::string_view bytes) { obstacle = obstacleInHeader(bytes); });
      if (!obstacle.empty()) return joined(file, ' ', obstacle);
    }
    if (!made_->renamesHeaders_) return {};
    if (unit_.setup.limits.recordsFolder) return "debug information would have other paths";
    for (const std::string& file : made_->files_) {
      if (made_->mayReadPaths(file)) return file + " may read a path, which would be another";
    }
    return {};
  }

  std::string precompile() {
    const std::string& folder = made_->folder_.path();
    Command process{unit_.setup.compiler->start(Goal::kCompile), command_.folder,
                    temporariesIn(folder)};
    extend(process.args, folderWords_);
    extend(process.args, precompilingWords(command_, lines_.source, folder));
    const ProcessResult result = runner_(process, {});
    result_.bytes = statusOf(precompiledFileIn(command_, folder)).size;
    return result.ok() && result.output.empty() ? "" : "the compiler cannot precompile these lines";
  }

  // This finds what the other checks do not know of, such as a fault of another release of the
  // compiler, if the headers alone show it.
  std::string compareWithPlain() {
    const Strings takingWords = wordsToTakePrecompiled(command_, made_->folder_.path());
    const auto areAlike = [](const CompilerRun& taken, const CompilerRun& plain) {
      return taken.isOk && taken.messages.empty() && taken.output.bytes == plain.output.bytes;
    };
    const Stopwatch watch;
    const std::unique_ptr<CompilerRun> taken = run(sample_, Goal::kCompile, takingWords);
    result_.savedMilliseconds = plainMilliseconds_ - watch.milliseconds();
    if (!areAlike(*taken, *plain_)) return "a sample unit comes out otherwise with them";
    noteListedNames(taken->dependencies);
    // GCC's debug information puts the initialiser of static variables at the last token that it
    // has parsed, which is another if the unit has none.
    made_->needsOwnCode_ =
        unit_.setup.limits.recordsFolder &&
        !areAlike(*run(lines_, Goal::kCompile, takingWords), *run(lines_, Goal::kCompile));
    return {};
  }

  void noteListedNames(const Strings& listedWithHeader) {
    std::unordered_set<std::string>& names = made_->listedNames_;
    names = {made_->files_.begin(), made_->files_.end()};
    for (const std::string& path : listedWithHeader) {
      if (names.insert(path).second && isAbsolute(path))
        addOnce(made_->renamedFolders_, joined(parentOf(path), '/'));
    }
  }

  const CompileRequest& unit_;
  const CompileCommand& command_;
  const Opening& opening_;
  UnitServices& services_;
  const Runner& runner_;
  const std::shared_ptr<PrecompiledLines> made_;
  const CompileRequest lines_;   // For a source that has only the first lines.
  const CompileRequest sample_;  // Likewise, but some code follows them.
  Strings folderWords_;          // Let those sources find what lies beside the unit.
  std::unique_ptr<CompilerRun> plain_;
  int64_t plainMilliseconds_ = 0;
  Precompilation result_;
};

Precompilation PrecompiledLines::make(const CompileRequest& request, const Opening& opening,
                                      size_t leastCode, UnitServices& services,
                                      const Runner& runner) {
  services.pinFoldersOf(request);
  return Maker(request, opening, services, runner).make(leastCode);
}

}  // namespace kflags
