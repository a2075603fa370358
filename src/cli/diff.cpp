// `kflags diff`: compares configurations, built files or recorded builds.
#include "kflags/diff/comparison.h"
#include "shared_arguments.h"

namespace kflags {
namespace {

class Diff : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.list(
        "sides", words_, "SIDE",
        "Two or more of: a,b,NAME=VALUE; config@git-rev; a built file or resolved.json; a build "
        "folder, compile_commands.json or launcher's log; app.vcxproj:Debug|x64");
    arguments.flag("--all", all_,
                   "Tabulate all configurations of the manifest, or of a .vcxproj or solution");
    arguments.flag("--exit-code", exitCode_, "Exit with 1 if they differ");
    arguments.flag("--impact", impact_, "Name the units that would be recompiled");
    arguments.flag("--kernels", kernels_, "Compare each kernel's registers and memory");
    arguments.flag("--markdown", markdown_, "Print Markdown, for a pull request");
    declareJobs(arguments, request_);
  }

  int run(const Context& context) override {
    if (markdown_ && context.json) throw Error("choose one of --markdown and --json");
    std::vector<Side> sides = loadSides({context.manifest, context.selection, context.console});
    const bool isTable = all_ || sides.size() > 2;
    const auto build = std::ranges::find_if(sides, &Side::isRecordedBuild);
    if (!isTable && build == sides.end()) return compareVariants(sides[0], sides[1], context);
    if (impact_ || kernels_) {
      throw Error(strf("{} needs two sides, each a configuration of a manifest",
                       impact_ ? "--impact" : "--kernels"));
    }
    const auto form = isTable ? Comparison::Form::kTable : Comparison::Form::kBeforeAndAfter;
    const Comparison comparison = build != sides.end() ? compareBuilds(sides, form, context.console)
                                                       : tabulateConfigurations(sides);
    return report(comparison, comparison.matters, context);
  }

 private:
  [[nodiscard]] std::vector<Side> loadSides(const SideRequest& request) const {
    if (all_ && words_.size() > 1)
      throw Error("--all takes no sides but one Visual Studio project or solution",
                  "without --all, three or more sides also give a table");
    if (all_)
      return loadAllSides(words_.empty() ? std::nullopt : std::optional(words_[0]), request);
    if (words_.size() < 2)
      throw Error("diff needs two sides, or --all", "see `kflags diff --help`");
    std::vector<Side> sides;
    sides.reserve(words_.size());
    for (const std::string& word : words_) sides.push_back(loadSide(word, request));
    return sides;
  }

  int compareVariants(Side& a, Side& b, const Context& context) const {
    revealWords(a, b);
    Difference difference(a, b);
    if (impact_)
      difference.impact =
          findImpact(a.subject("--impact"), b.subject("--impact"), request_, context.console);
    if (kernels_) {
      const Subject second = b.subject("--kernels");
      const auto before = measureKernels(a.subject("--kernels"), request_, context.console);
      const auto after = before ? measureKernels(second, request_, context.console) : std::nullopt;
      if (!before || !after) return kAnswerIsNo;
      difference.pairKernels(*before, *after);
    }
    return report(difference, difference.matters(), context);
  }

  int report(const auto& result, bool matters, const Context& context) const {
    print(context.json ? diffJson(result)
          : markdown_  ? diffMarkdown(result)
                       : diffText(result, context.color));
    return exitCode_ && matters ? kAnswerIsNo : kSuccess;
  }

  Strings words_;
  bool all_ = false;
  bool exitCode_ = false;
  bool impact_ = false;
  bool kernels_ = false;
  bool markdown_ = false;
  BuildRequest request_;
};

}  // namespace

SubcommandPtr diffCommand() { return std::make_unique<Diff>(); }

}  // namespace kflags
