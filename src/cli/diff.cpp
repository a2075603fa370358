#include "kflags/diff/diff.h"

#include "shared_arguments.h"

namespace kflags {
namespace {

class Diff : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.required(
        "a", first_,
        "a,b,NAME=VALUE; config@git-rev; or the path of a built file or resolved.json");
    arguments.required("b", second_, "The same, for the other side");
    arguments.flag("--exit-code", exitCode_, "Exit with 1 if they differ");
    arguments.flag("--impact", impact_, "Name the units that would be recompiled");
    arguments.flag("--kernels", kernels_, "Compare each kernel's registers and memory");
    arguments.flag("--markdown", markdown_, "Print Markdown, for a pull request");
    declareJobs(arguments, request_);
  }

  int run(const Context& context) override {
    if (markdown_ && context.json) throw Error("choose one of --markdown and --json");
    const SideRequest sides{context.manifest, context.selection, context.console};
    Side a = loadSide(first_, sides);
    Side b = loadSide(second_, sides);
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
    print(context.json ? diffJson(difference)
          : markdown_  ? diffMarkdown(difference)
                       : diffText(difference, context.color));
    return exitCode_ && difference.matters() ? kAnswerIsNo : kSuccess;
  }

 private:
  std::string first_;
  std::string second_;
  bool exitCode_ = false;
  bool impact_ = false;
  bool kernels_ = false;
  bool markdown_ = false;
  BuildRequest request_;
};

}  // namespace

SubcommandPtr diffCommand() { return std::make_unique<Diff>(); }

}  // namespace kflags
